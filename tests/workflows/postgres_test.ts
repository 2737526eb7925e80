import assert from "node:assert/strict";
import { openPostgres } from "../../adapters/store/postgres/open.ts";
import { as } from "../postgres/support.ts";
import { startCluster } from "../support/postgres.ts";
import { workflowSuite } from "./suite.ts";

let cluster, database, services;
let tenants = 0;

Deno.test.beforeAll(async () => {
  cluster = await startCluster();
  database = await cluster.createInitializedDatabase();
  services = await Promise.all([1, 2].map(() => openPostgres({ ...database, warn: assert.fail })));
});

Deno.test.afterAll(async () => {
  await Promise.all(services?.map((service) => service.close()) ?? []);
  await cluster.stop();
});

workflowSuite("PostgreSQL", async () => {
  const context = as(await database.createTenant(`tenant-${++tenants}`));
  const [store, second] = services.map((service) => service.storeFor(context));
  return { store, second: () => Promise.resolve(second), close: () => Promise.resolve() };
});
