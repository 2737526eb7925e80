import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { contextStep } from "../../adapters/store/postgres/driver.ts";
import { assume, openPool, rowsOf, sqlState } from "../../adapters/store/postgres/pool.ts";
import { SQLITE_MIGRATIONS } from "../../adapters/store/sqlite/migrations.ts";
import { TABLES } from "../../adapters/store/tables.ts";
import { put } from "../../core/records.ts";
import { MINUTE } from "../support/fake_clock.ts";
import { query } from "../support/postgres.ts";
import { as, serve, sharedCluster } from "./support.ts";

const cluster = sharedCluster();

const WITHOUT_TENANT = ["open_loops_schema_migrations", "loops_schema_migrations", "preauth_audit_events"];
const TENANCY_TABLES = ["api_keys", "audit_events", "principals", "tenant_memberships", "tenants", "transfers"];
const DENIED = "42501";

const COLUMNS = `
  SELECT table_name AS name, array_agg(column_name::text ORDER BY ordinal_position) AS columns,
    array_agg(concat_ws(' ', column_name, data_type, collation_name, is_nullable) ORDER BY ordinal_position) AS shapes,
    array_agg(data_type::text ORDER BY ordinal_position) AS types
  FROM information_schema.columns WHERE table_schema = 'public' GROUP BY 1 ORDER BY 1`;

const tenantTables = async (dsn) => (await query(dsn, COLUMNS)).filter(({ name }) => !WITHOUT_TENANT.includes(name));

Deno.test("both schemas have the tables, columns and indexes that the shared code writes", async () => {
  await using db = await serve(cluster());
  using sqlite = new DatabaseSync(":memory:");
  for (const { sql } of SQLITE_MIGRATIONS) sqlite.exec(sql);
  const names = (type) =>
    sqlite.prepare("SELECT name FROM sqlite_schema WHERE type = ? AND sql NOT NULL ORDER BY 1").all(type)
      .map(({ name }) => name);
  const tables = (await tenantTables(db.superuserDsn)).filter(({ name }) => !TENANCY_TABLES.includes(name));
  assert.deepEqual(tables.map(({ name }) => name), names("table"));
  const types = { TEXT: "text C", INTEGER: "bigint", BLOB: "bytea" };
  for (const { name, shapes } of tables) {
    const expected = sqlite.prepare("SELECT * FROM pragma_table_info(?)").all(name)
      .map((column) => `${column.name} ${types[column.type]} ${column.notnull || column.pk ? "NO" : "YES"}`);
    assert.deepEqual(shapes, [...expected, "tenant_id text C NO"], name);
  }
  for (const { name, keys } of Object.values(TABLES)) {
    const expected = ["id", "version", "body", "tenant_id", ...keys.map((key) => key.name)];
    assert.deepEqual(tables.find((table) => table.name === name).columns.toSorted(), expected.sort(), name);
  }
  const indexes = (await query(db.superuserDsn, "SELECT indexname FROM pg_indexes")).map((row) => row.indexname);
  assert.deepEqual(names("index").filter((name) => !indexes.includes(name)), []);
});

Deno.test("every key, foreign key and index has the tenant, and every table forces row security", async () => {
  await using db = await serve(cluster());
  const tables = (await tenantTables(db.superuserDsn)).map(({ name }) => name);
  const definitions = await query(
    db.superuserDsn,
    `SELECT pg_get_constraintdef(oid) AS text FROM pg_constraint WHERE conrelid::regclass::text = ANY ($1) AND contype = 'f'
     UNION ALL SELECT indexdef FROM pg_indexes WHERE tablename = ANY ($1)`,
    [tables.filter((name) => name !== "tenants")],
  );
  assert.ok(definitions.length > 30);
  assert.deepEqual(definitions.filter(({ text }) => !text.includes("tenant_id")), []);
  const forced = "SELECT relname FROM pg_class WHERE relrowsecurity AND relforcerowsecurity ORDER BY 1";
  assert.deepEqual((await query(db.superuserDsn, forced)).map((row) => row.relname), tables);
});

/** SQL for a row in which every text is the same, so that it is the parent of any other such row. */
function insertOf({ name, columns, types }, tenantId) {
  const samples = { text: "'same'", bigint: "1", bytea: "''" };
  const values = columns.map((column, at) => column === "tenant_id" ? `'${tenantId}'` : samples[types[at]]);
  return `INSERT INTO ${name} (${columns}) VALUES (${values})`;
}

Deno.test("unfiltered SQL as the runtime role reaches only its own tenant, on one reused connection", async () => {
  await using db = await serve(cluster());
  const [a, b] = [await db.createTenant("a"), await db.createTenant("b")];
  const tables = await tenantTables(db.superuserDsn);
  const dataTables = tables.filter(({ name }) => !TENANCY_TABLES.includes(name));
  await using superuser = openPool(db.superuserDsn, { max: 1 });
  for (const tenant of ["a", "b"]) await db.createKey({ tenant, principal: "same", role: "admin" });
  const inserts = dataTables.flatMap((table) => [[insertOf(table, a)], [insertOf(table, b)]]);
  inserts.push([`INSERT INTO transfers (tenant_id, id, proof) VALUES ('${a}', 'one', '{}')`]);
  await rowsOf(superuser, ["SET LOCAL session_replication_role = replica"], ...inserts);

  await using runtime = openPool(db.runtimeDsn, { max: 1 });
  const attempt = (context, sql) =>
    rowsOf(runtime, ["BEGIN"], ...context, [sql]).catch(sqlState).finally(() => rowsOf(runtime, ["ROLLBACK"]));
  for (const table of tables) {
    const { name } = table;
    const owner = name === "tenants" ? "id" : "tenant_id";
    const ofA = await rowsOf(superuser, [`SELECT ${owner} FROM ${name} WHERE ${owner} = '${a}'`]);
    assert.ok(ofA.length > 0, name);
    const writable = dataTables.includes(table);
    const readable = writable || name === "tenants" || name === "audit_events";
    for (const [context, own] of [[[contextStep(as(a))], ofA], [[assume("runtime")], []], [[], []]]) {
      // A committed request of B's must leave nothing behind on the connection.
      await rowsOf(runtime, contextStep(as(b)));
      assert.deepEqual(await attempt(context, `SELECT ${owner} FROM ${name}`), readable ? own : DENIED, name);
      for (const change of [`UPDATE ${name} SET ${owner} = ${owner}`, `DELETE FROM ${name}`]) {
        assert.deepEqual(await attempt(context, `${change} RETURNING ${owner}`), writable ? own : DENIED, change);
      }
      assert.equal(await attempt(context, `TRUNCATE ${name} CASCADE`), DENIED, name);
      if (writable) assert.equal(await attempt(context, insertOf(table, b)), DENIED, name);
    }
    assert.equal(await attempt([contextStep(as(a))], `UPDATE ${name} SET ${owner} = '${b}'`), DENIED, name);
    await assert.rejects(query(db.authDsn, `SELECT FROM ${name}`), { code: DENIED });
  }
});

Deno.test("a request's context has both spellings, and the trigger guards tenants even against a grant", async () => {
  await using db = await serve(cluster());
  const tenantId = await db.createTenant("a");
  await using runtime = openPool(db.runtimeDsn, { max: 1 });
  const settings = ["open_loops", "loops"].flatMap((prefix) =>
    ["tenant_id", "principal_id", "request_id"].map((name) => `current_setting('${prefix}.${name}')`)
  );
  const [{ array }] = await rowsOf(runtime, contextStep(as(tenantId)), [`SELECT ARRAY[${settings}]`]);
  assert.deepEqual(array, [tenantId, "tester", "request-1", tenantId, "tester", "request-1"]);
  await query(db.superuserDsn, "GRANT UPDATE ON tenants TO open_loops_runtime");
  await assert.rejects(rowsOf(runtime, contextStep(as(tenantId)), ["UPDATE tenants SET status = 'active'"]), {
    message: /may not update tenants/,
  });
  await assert.rejects(query(db.runtimeDsn, "SELECT open_loops_authenticate_key('a', 'b')"), { code: DENIED });
  await assert.rejects(query(db.authDsn, "SELECT open_loops_due_tenants(0)"), { code: DENIED });
});

Deno.test("tenants share names and a connection, and the server learns only which have work", async () => {
  await using db = await serve(cluster(), { poolMax: 1 });
  const { service } = db;
  const [a, b] = [await db.scenario("a"), await db.scenario("b")];
  const start = a.clock.now();
  assert.deepEqual(await service.dueTenants(start), { tenantIds: [] });
  const loop = await a.create();
  await b.create({ schedule: { type: "interval", everyMs: 5 * MINUTE } });
  await assert.rejects(b.loop(loop.id), { code: "LOOP_NOT_FOUND" });
  assert.deepEqual(await service.dueTenants(start), { tenantIds: [], nextAt: start + MINUTE });
  assert.deepEqual(await service.dueTenants(start + MINUTE), { tenantIds: [a.tenantId], nextAt: start + 5 * MINUTE });

  assert.equal((await a.claimAt(MINUTE)).length, 1);
  assert.deepEqual(await service.tenantsNeedingUpkeep(start + 2 * MINUTE, 0), []);
  assert.deepEqual(await service.tenantsNeedingUpkeep(start + 600 * MINUTE, 0), [a.tenantId]);
  await b.store.commit([[put("requests", { id: "once", version: 1, answer: {}, createdAt: start })]]);
  assert.deepEqual(await service.tenantsNeedingUpkeep(start, start), []);
  assert.deepEqual(await service.tenantsNeedingUpkeep(start, start + 1), [b.tenantId]);

  await query(db.superuserDsn, "UPDATE tenants SET status = 'suspended'");
  for (const now of [start, start + 600 * MINUTE]) assert.deepEqual(await service.dueTenants(now), { tenantIds: [] });
});
