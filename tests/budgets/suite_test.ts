import assert from "node:assert/strict";
import { openPostgres } from "../../adapters/store/postgres/open.ts";
import { as } from "../postgres/support.ts";
import { startCluster } from "../support/postgres.ts";
import { scenarioTests } from "../support/scenario.ts";
import { sqliteFactory } from "../support/stores.ts";
import { chargeCases, failureCases } from "./charges.ts";
import { reservationCases, windowCases } from "./reservations.ts";
import { lineCases, wakingCases } from "./waiting.ts";

let cluster, database, first, rival;
let tenants = 0;

Deno.test.beforeAll(async () => {
  cluster = await startCluster();
  database = await cluster.createInitializedDatabase();
  [first, rival] = await Promise.all([1, 2].map(() => openPostgres({ ...database, warn: assert.fail })));
});

Deno.test.afterAll(async () => {
  await Promise.all([first?.close(), rival?.close()]);
  await cluster.stop();
});

/** Each test gets a new tenant, beside the spend and holds that the others have left. */
async function postgresFactory() {
  const context = as(await database.createTenant(`tenant-${++tenants}`));
  return { store: first.storeFor(context), second: () => Promise.resolve(rival.storeFor(context)), close() {} };
}

for (const [label, factory] of Object.entries({ SQLite: sqliteFactory, PostgreSQL: postgresFactory })) {
  const test = scenarioTests(`${label} budgets`, factory);
  for (const register of [windowCases, reservationCases, chargeCases, failureCases, lineCases, wakingCases]) {
    register(test);
  }
}
