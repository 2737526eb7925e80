import assert from "node:assert/strict";
import { migrate } from "../../adapters/admin/migrate.ts";
import { openPostgres } from "../../adapters/store/postgres/open.ts";
import { VARIABLES } from "../../core/roles/variables.ts";
import { Role } from "../server/deployment.ts";
import type { Cli } from "../support/cli.ts";
import { Scenario } from "../support/scenario.ts";
import { type Cluster, query, startCluster } from "../support/postgres.ts";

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

/** Runs `loops admin ARGS --json` against a database, and resolves to its exit status, answer and stderr. */
export async function admin(cli: Cli, migratorDsn: string, ...args: string[]) {
  const env = { LOOPS_DATA_DIR: undefined, [VARIABLES.migratorDsn]: migratorDsn };
  const { code, stdout, stderr } = await cli.run(["admin", ...args, "--json"], { env });
  return { code, stderr, ...JSON.parse(stdout) };
}

/** Starts `loops server` on a free port. `await using` stops it. */
export async function startServer(cli: Cli, serverEnv: Record<string, string>) {
  const server = new Role(cli.spawn(["server", "--port", "0"], { env: { LOOPS_DATA_DIR: undefined, ...serverEnv } }));
  const [, url] = await server.logged(/Server listening on (\S+)/);
  return {
    url,
    /** `ready`, or the code that `/ready` gives. */
    async ready() {
      const response = await fetch(`${url}/ready`);
      const { status, code } = await response.json();
      assert.equal(response.status, code ? 503 : 200);
      return code ?? status;
    },
    [Symbol.asyncDispose]: async () => void await server.stop("SIGTERM"),
  };
}

/** A database with tenancy enforced and the identity migration pending, and two logins made by hand. */
export async function beforeCutover(cluster: Cluster) {
  const database = await cluster.createDatabase();
  await migrate(database.migratorDsn, { enforceTenancy: true });
  const dsns = [];
  for (const role of ["runtime", "authenticator"]) {
    const login = `${role}_of_${database.name}`;
    await cluster.createLogin(login, `IN ROLE open_loops_${role}`);
    await query(database.migratorDsn, `GRANT CONNECT ON DATABASE ${database.name} TO ${login}`);
    dsns.push(cluster.dsn(login, database.name));
  }
  return { ...database, runtimeDsn: dsns[0], authDsn: dsns[1] };
}

/** Every catalog row of the schema and every ledger row, with its version, which any write would change. */
export function catalogState(dsn: string) {
  const versions = (table, where = "true") =>
    `SELECT '${table}' AS name, ctid::text, xmin::text FROM ${table} WHERE ${where}`;
  const inPublic = (column) => `${column} = 'public'::regnamespace`;
  const parts = [
    versions("pg_class", `${inPublic("relnamespace")} AND relkind = 'v'`),
    versions("pg_proc", inPublic("pronamespace")),
    versions("pg_type", inPublic("typnamespace")),
    versions("pg_trigger"),
    versions("open_loops_schema_migrations"),
  ];
  return query(dsn, `${parts.join(" UNION ALL ")} ORDER BY 1, 2`);
}
