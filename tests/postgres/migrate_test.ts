import assert from "node:assert/strict";
import { init } from "../../adapters/admin/init.ts";
import { migrate } from "../../adapters/admin/migrate.ts";
import { createTenant } from "../../adapters/admin/tenants.ts";
import { readEnvFile } from "../../adapters/process/env_file.ts";
import { POSTGRES_MIGRATIONS } from "../../adapters/store/postgres/migrations.ts";
import { openPostgres } from "../../adapters/store/postgres/open.ts";
import { VARIABLES } from "../../core/roles/variables.ts";
import { query } from "../support/postgres.ts";
import { serve, sharedCluster } from "./support.ts";

const cluster = sharedCluster();
const ALL = POSTGRES_MIGRATIONS.map(({ id }) => id);
const TENANCY = ["0009_tenant_backfill", "0010_tenant_enforce"];
const LEDGER = "open_loops_schema_migrations";

const open = async (dsns) => (await openPostgres({ ...dsns, warn: assert.fail })).close();
const catalog = (dsn) =>
  query(
    dsn,
    `SELECT relname AS name, relacl::text AS acl FROM pg_class WHERE relnamespace = 'public'::regnamespace
     UNION ALL SELECT nspname, nspacl::text FROM pg_namespace
     UNION ALL SELECT datname, datacl::text FROM pg_database WHERE datname = current_database() ORDER BY 1`,
  );

Deno.test("two databases of a new cluster can be set up at once, and their logins stay apart", async () => {
  const [a, b] = await Promise.all([1, 2].map(() => cluster().createInitializedDatabase()));
  for (const dsn of [a.runtimeDsn, a.authDsn]) {
    await assert.rejects(query(dsn.replace(/\w+$/, b.name), "SELECT"), /permission denied for database/);
  }
});

Deno.test("migration goes phase by phase, and once", async () => {
  const { migratorDsn, superuserDsn } = await cluster().createDatabase();
  const before = await catalog(superuserDsn);
  const first = { applied: ALL.slice(0, ALL.indexOf(TENANCY[0])), pending: ALL.slice(ALL.indexOf(TENANCY[0])) };
  assert.deepEqual(await migrate(migratorDsn, { dryRun: true }), first);
  assert.deepEqual(await catalog(superuserDsn), before);
  const racing = await Promise.all([migrate(migratorDsn), migrate(migratorDsn)]);
  assert.deepEqual(racing.flatMap(({ applied }) => applied), first.applied);
  await assert.rejects(createTenant(migratorDsn, "a"), { code: "MIGRATION_MISMATCH", message: /0009.* is pending/ });
  const enforced = await migrate(migratorDsn, { enforceTenancy: true });
  assert.deepEqual([enforced.applied.slice(0, 2), enforced.pending[0]], [TENANCY, "0014_loops_identity_aliases"]);
});

Deno.test("a database of the predecessor or of another program is refused and left untouched", async () => {
  const cases = [
    [`CREATE TABLE ${LEDGER} AS SELECT '0001_core_runtime' AS id, 'sha256:0' AS checksum`, /@hasna\/loops 0\.4/],
    ["CREATE TABLE orders ()", /"orders" but no migration ledger/],
  ];
  for (const [sql, message] of cases) {
    const { migratorDsn, superuserDsn, envFile } = await cluster().createDatabase();
    await query(migratorDsn, sql);
    const before = await catalog(superuserDsn);
    await assert.rejects(migrate(migratorDsn), { code: "MIGRATION_MISMATCH", message });
    await assert.rejects(init(migratorDsn, { envFile }), { code: "MIGRATION_MISMATCH", message });
    assert.deepEqual(await catalog(superuserDsn), before);
    assert.throws(() => Deno.statSync(envFile), Deno.errors.NotFound);
  }
});

Deno.test("a ledger that is not this build's stops the start and fails readiness", async () => {
  await using db = await serve(cluster());
  await query(db.superuserDsn, `CREATE TABLE saved AS TABLE ${LEDGER}`);
  const faults = [
    [`DELETE FROM ${LEDGER} WHERE id >= '0010'`, "pending_migrations", /0010.* is pending/],
    [`DELETE FROM ${LEDGER} WHERE id LIKE '0014%'`, "unsafe_identity_catalog", /was not made by 0014/],
    [`DELETE FROM ${LEDGER} WHERE id = '${ALL[1]}'`, "pending_migrations", /is missing/],
    [`UPDATE ${LEDGER} SET checksum = 'x'`, "migration_checksum_mismatch", /was altered/],
    [`INSERT INTO ${LEDGER} VALUES ('9999_future', 'x')`, "unknown_migrations", /"9999_future" is unknown/],
    [`INSERT INTO ${LEDGER} VALUES ('0001_core_runtime', 'x')`, "unknown_migrations", /@hasna\/loops 0\.4/],
  ];
  for (const [sql, code, message] of faults) {
    await query(db.superuserDsn, sql);
    await assert.rejects(open(db), { code: "MIGRATION_MISMATCH", message });
    assert.equal((await db.service.readiness()).code, code);
    await query(db.superuserDsn, `TRUNCATE ${LEDGER}; INSERT INTO ${LEDGER} TABLE saved`);
    assert.deepEqual(await db.service.readiness(), { ready: true });
  }
});

Deno.test("a login with more than its role stops the start and fails readiness", async () => {
  await using db = await serve(cluster());
  const code = "UNSAFE_DATABASE_ROLE";
  for (const dsn of [db.superuserDsn, db.migratorDsn]) {
    await assert.rejects(open({ ...db, runtimeDsn: dsn }), { code, message: /HASNA_LOOPS_DATABASE_URL/ });
    await assert.rejects(open({ ...db, authDsn: dsn }), { code, message: /HASNA_LOOPS_AUTH_DATABASE_URL/ });
  }
  await assert.rejects(open({ runtimeDsn: db.authDsn, authDsn: db.runtimeDsn }), { code });
  const [runtime, auth] = [db.runtimeDsn, db.authDsn].map((dsn) => new URL(dsn).username);
  const grant = (what, to) => [`GRANT ${what} TO ${to}`, `REVOKE ${what} FROM ${to}`];
  const faults = [
    ...["SUPERUSER", "BYPASSRLS", "CREATEROLE"].map((
      a,
    ) => [`ALTER ROLE ${runtime} ${a}`, `ALTER ROLE ${runtime} NO${a}`]),
    ...["open_loops_owner", "open_loops_migrator", "pg_read_all_data"].map((role) => grant(role, runtime)),
    grant("open_loops_runtime", runtime).reverse().map((sql) => `SET ROLE owner; ${sql}`),
    grant("open_loops_runtime", auth),
    grant("SELECT ON loops", runtime),
    grant("SELECT ON loops", "PUBLIC"),
    grant("SELECT ON api_keys", "open_loops_runtime"),
    grant("TRUNCATE ON runs", "open_loops_runtime"),
    grant("CREATE ON SCHEMA public", "PUBLIC"),
    ["ALTER TABLE runs DISABLE ROW LEVEL SECURITY", "ALTER TABLE runs ENABLE ROW LEVEL SECURITY"],
  ];
  for (const [fault, mend] of faults) {
    await query(db.superuserDsn, fault);
    await assert.rejects(open(db), { code }, fault);
    assert.equal((await db.service.readiness()).code, "unsafe_database_role", fault);
    await query(db.superuserDsn, mend);
    assert.deepEqual(await db.service.readiness(), { ready: true }, mend);
  }
});

Deno.test("only the database's owner or a superuser migrates, and a refusal says what is missing", async () => {
  const db = await cluster().createInitializedDatabase();
  await assert.rejects(migrate(db.runtimeDsn), { code: "ADMIN_REFUSED", message: /must own it/ });
  const bySuperuser = await cluster().createDatabase({ owner: "postgres" });
  assert.deepEqual((await init(bySuperuser.migratorDsn, bySuperuser)).applied, ALL);
  const latin = await cluster().createDatabase({ options: "TEMPLATE template0 ENCODING 'LATIN1'" });
  await assert.rejects(migrate(latin.migratorDsn), { code: "ADMIN_REFUSED", message: /UTF8/ });
  await cluster().createLogin("serving", "CREATEROLE IN ROLE open_loops_runtime");
  const serving = await cluster().createDatabase({ owner: "serving" });
  await assert.rejects(migrate(serving.migratorDsn), { code: "ADMIN_REFUSED", message: /must not be a member/ });

  await cluster().createLogin("second");
  const second = await cluster().createDatabase({ owner: "second" });
  const refusal = await init(second.migratorDsn, second).then(assert.fail, (error) => error);
  await query(cluster().superuserDsn, `ALTER ROLE second CREATEROLE; ${refusal.message.split("run: ")[1]}`);
  assert.deepEqual((await init(second.migratorDsn, second)).applied, ALL);
});

Deno.test("init keeps the secrets that exist, and changes passwords only when told to", async () => {
  const db = await cluster().createInitializedDatabase();
  const { migratorDsn, envFile } = db;
  const original = await Deno.readTextFile(envFile);
  assert.equal(Deno.statSync(envFile).mode & 0o777, 0o600);
  assert.deepEqual((await init(migratorDsn, { envFile })).written, []);
  const other = await cluster().createDatabase();
  await assert.rejects(init(other.migratorDsn, { envFile }), { message: /for another database/ });
  await assert.rejects(init(migratorDsn, { envFile, signingKey: "x".repeat(32) }), { message: /differs/ });
  await assert.rejects(init(migratorDsn, { envFile: other.envFile }), { message: /--reset-logins/ });
  await assert.rejects(init(other.migratorDsn, { envFile: `${envFile}/x` }), { message: /Cannot write env file/ });
  assert.equal(await Deno.readTextFile(envFile), original);
  await open(db);

  await Deno.writeTextFile(other.envFile, `\uFEFFPORT=1\r\n${VARIABLES.signingKey}=${db.signingKey}`, { mode: 0o644 });
  await init(migratorDsn, { envFile: other.envFile, resetLogins: true });
  const rotated = await readEnvFile(other.envFile);
  assert.deepEqual([rotated.PORT, rotated[VARIABLES.signingKey]], ["1", db.signingKey]);
  assert.equal(Deno.statSync(other.envFile).mode & 0o777, 0o600);
  await open({ runtimeDsn: rotated[VARIABLES.runtimeDsn], authDsn: rotated[VARIABLES.authDsn] });
  await assert.rejects(open(db), { code: "STORAGE_UNREACHABLE", message: /refused the login/ });
});
