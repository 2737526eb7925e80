import assert from "node:assert/strict";
import { openPostgres } from "../../adapters/store/postgres/open.ts";
import { schedulingSuite } from "../scheduling/suite.ts";
import { storeSuite } from "../store/suite.ts";
import { startCluster } from "../support/postgres.ts";
import { as } from "./support.ts";

let cluster, database, first, rival;
let tenants = 0;

Deno.test.beforeAll(async () => {
  cluster = await startCluster();
  // An English collation, under which unmarked text columns would sort differently from SQLite's.
  database = await cluster.createInitializedDatabase({
    options: "TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE en",
  });
  [first, rival] = await Promise.all([1, 2].map(() => openPostgres({ ...database, warn: assert.fail })));
});

Deno.test.afterAll(async () => {
  await Promise.all([first?.close(), rival?.close()]);
  await cluster.stop();
});

/** Each test gets a new tenant, beside the rows that the others have left. */
async function postgresFactory() {
  const context = as(await database.createTenant(`tenant-${++tenants}`));
  return {
    store: first.storeFor(context),
    second: () => Promise.resolve(rival.storeFor(context)),
    close: () => Promise.resolve(),
  };
}

storeSuite("PostgreSQL", postgresFactory);
schedulingSuite("PostgreSQL", postgresFactory);
