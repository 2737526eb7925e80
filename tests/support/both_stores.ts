import assert from "node:assert/strict";
import { openPostgres } from "../../adapters/store/postgres/open.ts";
import { as } from "../postgres/support.ts";
import { startCluster } from "./postgres.ts";
import { type ScenarioTest, scenarioTests } from "./scenario.ts";
import { sqliteFactory } from "./stores.ts";

/** Registers each test on SQLite, and on a new tenant of the database that `database` gives once tests run. */
export function onBothStores(database): ScenarioTest {
  let tenants = 0;
  const postgresFactory = async () => {
    const postgres = await openPostgres({ ...database(), warn: assert.fail });
    const store = postgres.storeFor(as(await database().createTenant(`scenario-${++tenants}`)));
    return { store, second: () => Promise.resolve(store), close: () => postgres.close() };
  };
  const registers = [scenarioTests("SQLite", sqliteFactory), scenarioTests("PostgreSQL", postgresFactory)];
  return (name, body) => registers.forEach((register) => register(name, body));
}

/**
 * A store factory on one PostgreSQL that lasts for the tests of a file. Each test gets a new tenant, beside the rows
 * that the others have left, and its `second` store is on another server's connections.
 */
export function sharedPostgresFactory(databaseOptions?) {
  let cluster, database;
  let services = [];
  let tenants = 0;
  Deno.test.beforeAll(async () => {
    cluster = await startCluster();
    database = await cluster.createInitializedDatabase(databaseOptions);
    services = await Promise.all([1, 2].map(() => openPostgres({ ...database, warn: assert.fail })));
  });
  Deno.test.afterAll(async () => {
    await Promise.all(services.map((service) => service.close()));
    await cluster?.stop();
  });
  return async () => {
    const context = as(await database.createTenant(`tenant-${++tenants}`));
    const [store, second] = services.map((service) => service.storeFor(context));
    return { store, second: () => Promise.resolve(second), close: () => Promise.resolve() };
  };
}
