import assert from "node:assert/strict";
import { openPostgres } from "../../adapters/store/postgres/open.ts";
import { crontabTests } from "../crontab/suite.ts";
import { as } from "../postgres/support.ts";
import { startCluster } from "../support/postgres.ts";
import { scenarioTests } from "../support/scenario.ts";
import { sqliteFactory } from "../support/stores.ts";
import { heldTests } from "./held.ts";
import { definitionTests } from "./suite.ts";

let cluster, database, postgres;
let tenants = 0;

Deno.test.beforeAll(async () => {
  cluster = await startCluster();
  database = await cluster.createInitializedDatabase();
  postgres = await openPostgres({ ...database, warn: assert.fail });
});

Deno.test.afterAll(async () => {
  await postgres?.close();
  await cluster.stop();
});

async function postgresFactory() {
  const store = postgres.storeFor(as(await database.createTenant(`tenant-${++tenants}`)));
  return { store, second: () => Promise.resolve(store), close: () => Promise.resolve() };
}

for (const test of [scenarioTests("SQLite", sqliteFactory), scenarioTests("PostgreSQL", postgresFactory)]) {
  heldTests(test);
  definitionTests(test);
  crontabTests(test);
}
