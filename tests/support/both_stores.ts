import assert from "node:assert/strict";
import { openPostgres } from "../../adapters/store/postgres/open.ts";
import { as } from "../postgres/support.ts";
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
