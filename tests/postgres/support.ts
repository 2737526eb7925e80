import assert from "node:assert/strict";
import { openPostgres } from "../../adapters/store/postgres/open.ts";
import { Scenario } from "../support/scenario.ts";
import { type Cluster, startCluster } from "../support/postgres.ts";

/** One cluster for all the tests of the calling file. */
export function sharedCluster(): () => Cluster {
  let cluster: Cluster;
  Deno.test.beforeAll(async () => void (cluster = await startCluster()));
  Deno.test.afterAll(() => cluster.stop());
  return () => cluster;
}

/** The context of a test's requests. */
export const as = (tenantId: string) => ({ tenantId, principalId: "tester", requestId: "request-1" });

/** A new database with a service on it, which `await using` closes. */
export async function serve(cluster: Cluster, options = {}) {
  const database = await cluster.createInitializedDatabase();
  const service = await openPostgres({ ...database, warn: assert.fail, ...options });
  return {
    ...database,
    service,
    /** A new tenant, with the application over its store. */
    async scenario(slug: string) {
      const tenantId = await database.createTenant(slug);
      return Object.assign(new Scenario({ store: service.storeFor(as(tenantId)) }), { tenantId });
    },
    [Symbol.asyncDispose]: () => service.close(),
  };
}
