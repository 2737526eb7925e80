import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { crossIdentity, crossIdentityIn, repairIdentityCatalog } from "../../adapters/admin/identity.ts";
import { init } from "../../adapters/admin/init.ts";
import { createKey } from "../../adapters/admin/keys.ts";
import { migrate } from "../../adapters/admin/migrate.ts";
import { asMigrator } from "../../adapters/admin/session.ts";
import { connectRemote } from "../../adapters/sdk/remote.ts";
import { IDENTITY_MIGRATION, POSTGRES_MIGRATIONS } from "../../adapters/store/postgres/migrations.ts";
import { openPostgres } from "../../adapters/store/postgres/open.ts";
import { assume, openPool, rowsOf } from "../../adapters/store/postgres/pool.ts";
import { VARIABLES } from "../../core/roles/variables.ts";
import { DAILY, shell } from "../server/deployment.ts";
import { Cli, eventually } from "../support/cli.ts";
import { query } from "../support/postgres.ts";
import { admin, beforeCutover, catalogState, serve, sharedCluster, startServer } from "./support.ts";

const cluster = sharedCluster();
const { id: ID } = IDENTITY_MIGRATION;
const LEDGER = "open_loops_schema_migrations";
const code = "ADMIN_REFUSED";

const open = async (dsns) => (await openPostgres({ ...dsns, warn: assert.fail })).close();

/** Stands in for a build with other migrations, until the result is disposed. */
function buildWith(change: (migrations) => void) {
  const original = [...POSTGRES_MIGRATIONS];
  change(POSTGRES_MIGRATIONS);
  return { [Symbol.dispose]: () => void POSTGRES_MIGRATIONS.splice(0, Infinity, ...original) };
}

Deno.test("one server process serves before and after the cutover, which only its own flag makes", async () => {
  await using cli = new Cli();
  const db = await beforeCutover(cluster());
  const run = (...args) => admin(cli, db.migratorDsn, ...args);
  const signingKey = "k".repeat(32);
  await run("tenant", "create", "acme");
  const { key } = await createKey(db.migratorDsn, signingKey, { tenant: "acme", principal: "p", role: "admin" });
  await using server = await startServer(cli, {
    [VARIABLES.runtimeDsn]: db.runtimeDsn,
    [VARIABLES.authDsn]: db.authDsn,
    [VARIABLES.signingKey]: signingKey,
  });
  const app = connectRemote({ apiUrl: server.url, apiKey: key });
  await app.createLoop({ name: "before", schedule: DAILY, target: shell("true") });
  const before = await catalogState(db.superuserDsn);
  assert.partialDeepStrictEqual(await run("migrate", "--enforce-tenancy"), { code: 0, pending: [ID] });
  assert.equal((await run("migrate", "--enforce-tenancy", "--identity-aliases")).code, 64);
  assert.equal((await run("identity-catalog-repair")).code, 4);
  assert.deepEqual((await run("migrate", "--identity-aliases", "--dry-run")).applied, [ID]);
  assert.deepEqual(await catalogState(db.superuserDsn), before);

  let crossed;
  const crossing = run("migrate", "--identity-aliases").then((answer) => crossed = answer);
  while (!crossed) assert.equal(await server.ready(), "ready");
  assert.deepEqual((await crossing).applied, [ID]);
  assert.equal(await server.ready(), "ready");
  await app.createLoop({ name: "after", schedule: DAILY, target: shell("true") });
  assert.equal((await app.listLoops({})).loops.length, 2);
  const after = new Set((await catalogState(db.superuserDsn)).map((row) => JSON.stringify(row)));
  assert.deepEqual(before.filter((row) => !after.has(JSON.stringify(row))), [], "it only adds");
  assert.deepEqual((await run("migrate", "--identity-aliases")).applied, []);

  await query(db.migratorDsn, "ALTER FUNCTION loops_current_tenant_id COST 1");
  assert.equal(await server.ready(), "unsafe_identity_catalog");
  assert.match((await run("migrate", "--identity-aliases")).error.message, /identity-catalog-repair/);
  const { requestId, completedAt, ...receipt } = await run("identity-catalog-repair");
  const [{ checksum }] = await query(db.migratorDsn, `SELECT checksum FROM ${LEDGER} WHERE id = '${ID}'`);
  assert.deepEqual(receipt, {
    ...{ code: 0, stderr: "", evt: "identity_catalog_repair" },
    ...{ migrationId: ID, migrationChecksum: checksum, actor: "owner", outcome: "repaired" },
  });
  assert.ok(requestId && Date.parse(completedAt));
  assert.equal(await server.ready(), "ready");
  assert.equal((await run("identity-catalog-repair", "loops_current_tenant_id")).code, 64);
});

Deno.test("the aliases answer as the released objects do", async () => {
  await using db = await serve(cluster());
  const tenantId = await db.createTenant("a");
  await db.createKey({ tenant: "a", principal: "p", role: "admin" });
  await using runtime = openPool(db.runtimeDsn, { max: 1 });
  const rows = (name) => rowsOf(runtime, [`SELECT *, applied_at::text FROM ${name} ORDER BY id`]);
  assert.deepEqual(await rows("loops_schema_migrations"), await rows(LEDGER));
  for (const [canonical, released, expected] of [["new", "old", "new"], ["", "old", "old"], ["", "", null]]) {
    const set = "SELECT set_config('loops.tenant_id', $1, true), set_config('open_loops.tenant_id', $2, true)";
    const read = await rowsOf(runtime, [set, [canonical, released]], ["SELECT loops_current_tenant_id() AS id"]);
    assert.deepEqual(read, [{ id: expected }]);
  }

  const [{ kid, token_hash }] = await query(db.superuserDsn, "TABLE api_keys");
  const find = (name, dsn = db.authDsn) => query(dsn, `SELECT * FROM ${name}($1, $2)`, [kid, token_hash]);
  assert.equal((await find("loops_authenticate_key"))[0].tenant_id, tenantId);
  assert.deepEqual(await find("loops_authenticate_key"), await find("open_loops_authenticate_key"));
  await assert.rejects(find("loops_authenticate_key", db.runtimeDsn), { code: "42501" });
  const append = "SELECT loops_append_auth_audit('e', $1, $2, 'r', 'o', 'allow', NULL, '{}')";
  await query(db.authDsn, append, [kid, token_hash]);
  assert.deepEqual(await query(db.superuserDsn, "SELECT kid FROM audit_events WHERE id = 'e'"), [{ kid }]);

  await query(
    db.superuserDsn,
    `GRANT UPDATE ON tenants TO open_loops_runtime; DROP TRIGGER open_loops_reject_runtime_tenant_update ON tenants`,
  );
  const update = rowsOf(runtime, assume("runtime"), [`SET LOCAL open_loops.tenant_id = '${tenantId}'`], [
    "UPDATE tenants SET status = 'active'",
  ]);
  await assert.rejects(update, { message: /may not update tenants/ });
});

Deno.test("the cutover needs an exact ledger, with nothing pending before it", async () => {
  const db = await cluster().createDatabase();
  await assert.rejects(crossIdentity(db.migratorDsn), { code, message: /0001\w+ is pending before it/ });
  await migrate(db.migratorDsn);
  await assert.rejects(crossIdentity(db.migratorDsn), { code, message: /0009\w+ is pending before it/ });
  await init(db.migratorDsn, db);

  const pending = await beforeCutover(cluster());
  await using service = await openPostgres({ ...pending, warn: assert.fail }).then((service) =>
    Object.assign(service, { [Symbol.asyncDispose]: service.close })
  );
  for (const { migratorDsn } of [db, pending]) {
    await query(migratorDsn, `UPDATE ${LEDGER} SET checksum = 'x' WHERE id LIKE '0002%' OR id = '${ID}'`);
    for (const work of [crossIdentity, repairIdentityCatalog]) {
      await assert.rejects(work(migratorDsn), { code: "MIGRATION_MISMATCH", message: /was altered/ });
    }
  }
  assert.equal((await service.readiness()).code, "migration_checksum_mismatch");
});

Deno.test("the cutover and the repair need the owner itself, with both roles and no service role", async () => {
  const db = await beforeCutover(cluster());
  await cluster().createLogin("deputy", "IN ROLE owner");
  await cluster().createLogin("keeper", "IN ROLE open_loops_owner, open_loops_migrator");
  const keeper = cluster().dsn("keeper", db.name);
  const sql = (text) => query(db.superuserDsn, text);
  for (const work of [crossIdentity, repairIdentityCatalog]) {
    await sql(`ALTER DATABASE ${db.name} OWNER TO owner`);
    await assert.rejects(work(db.runtimeDsn), { code, message: /must own it/ });
    await assert.rejects(work(cluster().dsn("deputy", db.name)), { code, message: /must itself own/ });
    await sql(`ALTER DATABASE ${db.name} OWNER TO keeper; REVOKE open_loops_migrator FROM keeper`);
    await assert.rejects(work(keeper), { code, message: /SET ROLE open_loops_migrator/ });
    await sql("GRANT open_loops_migrator, open_loops_authenticator TO keeper");
    await assert.rejects(work(keeper), { code, message: /must not be a member/ });
    await sql("REVOKE open_loops_authenticator FROM keeper");
    await work(keeper);
  }
  await open(db);
});

Deno.test("the cutover waits for the migration lock, and two at once apply it once", async () => {
  const db = await beforeCutover(cluster());
  await using holder = openPool(db.superuserDsn, { max: 1 });
  await rowsOf(holder, ["SELECT pg_advisory_lock(1330466384, 1280262987)"]);
  const racing = [crossIdentity(db.migratorDsn), crossIdentity(db.superuserDsn)];
  const waiting = "SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted";
  await eventually("both to wait", async () => (await query(db.superuserDsn, waiting)).length === 2);
  await rowsOf(holder, ["SELECT pg_advisory_unlock_all()"]);
  assert.deepEqual((await Promise.all(racing)).flatMap(({ applied }) => applied), [ID]);
  await open(db);
});

Deno.test("temporary tables, the login's search path and its default privileges do not sway the cutover", async () => {
  const db = await beforeCutover(cluster());
  await query(
    db.migratorDsn,
    `CREATE SCHEMA other; CREATE TABLE other.tenants (); ALTER ROLE owner IN DATABASE ${db.name} SET search_path = other;
     ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO PUBLIC`,
  );
  await asMigrator(db.migratorDsn, async (connection) => {
    assert.deepEqual(await rowsOf(connection, ["SHOW search_path"]), [{ search_path: "public, pg_catalog, pg_temp" }]);
    await connection.unsafe(`CREATE TEMP TABLE ${LEDGER} (); CREATE TEMP TABLE tenants ()`);
    await crossIdentityIn(connection);
  });
  await open(db);
});

Deno.test("a cutover whose postcondition fails leaves nothing behind", async () => {
  const db = await beforeCutover(cluster());
  await query(db.migratorDsn, "ALTER TABLE tenants DISABLE TRIGGER open_loops_reject_runtime_tenant_update");
  const before = await catalogState(db.superuserDsn);
  await assert.rejects(crossIdentity(db.migratorDsn), { code, message: /state of trigger open_loops_reject/ });
  assert.deepEqual(await catalogState(db.superuserDsn), before);
});

Deno.test("a later migration waits for the cutover, and does not stand in its way", async () => {
  const db = await beforeCutover(cluster());
  const later = { id: "0099_later", sql: "CREATE VIEW later AS TABLE loops_schema_migrations", phase: "schema" };
  using _ = buildWith((migrations) => migrations.push(later));
  assert.deepEqual((await migrate(db.migratorDsn, { enforceTenancy: true })).applied, []);
  await assert.rejects(open(db), { code: "MIGRATION_MISMATCH", message: /is pending/ });
  assert.deepEqual((await crossIdentity(db.migratorDsn)).applied, [ID]);
  assert.equal((await migrate(db.migratorDsn)).applied.at(-1), later.id);
  await open(db);
  const fresh = await cluster().createDatabase();
  assert.equal((await init(fresh.migratorDsn, fresh)).applied.at(-1), later.id);
});

Deno.test("a build from before the identity migration serves only until it is recorded", async () => {
  const db = await beforeCutover(cluster());
  const openAsOlder = async () => {
    using _ = buildWith((migrations) => migrations.splice(migrations.indexOf(IDENTITY_MIGRATION)));
    await open(db);
  };
  await openAsOlder();
  await crossIdentity(db.migratorDsn);
  await assert.rejects(openAsOlder(), { code: "MIGRATION_MISMATCH", message: /0014\w+" is unknown/ });
});

Deno.test("of all that is built, only the admin commands can write a PostgreSQL ledger", () => {
  const dist = new URL("../../dist/", import.meta.url);
  const takesLock = (name) => readFileSync(new URL(name, dist), "utf8").includes("1330466384");
  assert.deepEqual(readdirSync(dist).filter((name) => name.endsWith(".js") && takesLock(name)), ["admin.js"]);
});
