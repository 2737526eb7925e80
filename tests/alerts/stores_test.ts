import assert from "node:assert/strict";
import { openPostgres } from "../../adapters/store/postgres/open.ts";
import { as } from "../postgres/support.ts";
import { startCluster } from "../support/postgres.ts";
import { scenarioTests } from "../support/scenario.ts";
import { sqliteFactory } from "../support/stores.ts";
import { outboxTests } from "./outbox.ts";
import { policyTests } from "./policy.ts";

let cluster, database, service;
let tenants = 0;

Deno.test.beforeAll(async () => {
  cluster = await startCluster();
  database = await cluster.createInitializedDatabase();
  service = await openPostgres({ ...database, warn: assert.fail });
});

Deno.test.afterAll(async () => {
  await service?.close();
  await cluster.stop();
});

async function postgresFactory() {
  const context = as(await database.createTenant(`tenant-${++tenants}`));
  const second = () => Promise.resolve(service.storeFor(context));
  return { store: await second(), second, close: () => Promise.resolve() };
}

for (const test of [scenarioTests("SQLite", sqliteFactory), scenarioTests("PostgreSQL", postgresFactory)]) {
  policyTests(test);
  outboxTests(test);
}
