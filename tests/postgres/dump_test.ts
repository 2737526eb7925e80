import assert from "node:assert/strict";
import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { digestDatabase } from "../../adapters/admin/digest.ts";
import { readEnvFile } from "../../adapters/process/env_file.ts";
import { connectRemote } from "../../adapters/sdk/remote.ts";
import { differingTables } from "../../adapters/store/digest/digest.ts";
import { digestSqlite, sqliteTables } from "../../adapters/store/digest/sqlite.ts";
import { openPool, rowsOf } from "../../adapters/store/postgres/pool.ts";
import { SQLITE_MIGRATIONS } from "../../adapters/store/sqlite/migrations.ts";
import { TABLES } from "../../adapters/store/tables.ts";
import { Cli, LOOPS_BIN } from "../support/cli.ts";
import { MINUTE } from "../support/fake_clock.ts";
import { postgresBinDir, query, startCluster } from "../support/postgres.ts";
import { admin, serve, sharedCluster, startServer } from "./support.ts";

const cluster = sharedCluster();

Deno.test("the manual's dump and restore, with no superuser, end in a ready server with equal hashes", async () => {
  const manual = await Deno.readTextFile(new URL("../../docs/backup.md", import.meta.url));
  const scripts = [...manual.matchAll(/```sh\n([^`]*)```/g)].map(([, script]) => script);
  await using cli = new Cli();
  const follow = async (program, dsn) => {
    const script = scripts.find((text) => text.includes(program)).replace(/'postgres:\S+'/, dsn);
    const env = { ...cli.env, PATH: `${dirname(LOOPS_BIN)}:${await postgresBinDir()}:${cli.env.PATH}` };
    delete env.LOOPS_DATA_DIR;
    const options = { args: ["-ec", script], cwd: cli.dir, env, clearEnv: true };
    const { code, stdout, stderr } = await new Deno.Command("/bin/sh", options).output();
    assert.equal(code, 0, await new Blob([stdout, stderr]).text());
  };
  await using db = await serve(cluster());
  for (const slug of ["a", "b"]) {
    const scenario = await db.scenario(slug);
    await scenario.create({ name: `of ${slug}` });
    await scenario.runAt(MINUTE);
  }
  const apiKey = await db.createKey({ tenant: "b", principal: "p", role: "admin" });
  await query(db.authDsn, "SELECT open_loops_append_auth_audit('e', NULL, NULL, 'r', 'o', 'deny', 'x', NULL)");
  await follow("pg_dump", db.migratorDsn);

  // Another cluster, which has none of the roles, and another time zone.
  await using elsewhere = await startCluster();
  const target = await elsewhere.createDatabase();
  await query(target.migratorDsn, `ALTER DATABASE ${target.name} SET TimeZone = 'Asia/Tokyo'`);
  await Deno.copyFile(db.envFile, `${cli.dir}/server.env`);
  await follow("pg_restore", target.migratorDsn);
  const { tables } = await admin(cli, target.migratorDsn, "digest");
  assert.deepEqual(tables, await digestDatabase(db.superuserDsn, {}));
  assert.deepEqual(["loops", "runs", "api_keys", "preauth_audit_events"].map((name) => tables[name].rows), [
    2,
    2,
    1,
    1,
  ]);
  const all = await query(target.superuserDsn, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  assert.deepEqual(Object.keys(tables).sort(), all.map((row) => row.tablename).sort());

  await using server = await startServer(cli, await readEnvFile(`${cli.dir}/restored.env`));
  assert.equal(await server.ready(), "ready");
  const { loops } = await connectRemote({ apiUrl: server.url, apiKey }).listLoops({});
  assert.deepEqual(loops.map(({ name }) => name), ["of b"]);
});

Deno.test("both stores hash the same rows alike, in every table, and notice a change in any column", async () => {
  await using db = await serve(cluster());
  const [a, b] = [await db.createTenant("a"), await db.createTenant("b")];
  await using postgres = openPool(db.superuserDsn, { max: 1, connection: { session_replication_role: "replica" } });
  using sqlite = new DatabaseSync(":memory:", { enableForeignKeyConstraints: false });
  for (const { sql } of SQLITE_MIGRATIONS) sqlite.exec(sql);
  const columnsOf = (name) => sqlite.prepare("SELECT * FROM pragma_table_info(?)").all(name);
  // Bytes and UTF-16 sort the last two differently, and a locale the first two.
  const texts = ["a", "B", "", "-", "1:1", "é\n\\'", "\uff5e", "😀"];
  for (const { name } of sqliteTables(sqlite)) {
    const columns = columnsOf(name);
    for (const [at, text] of texts.entries()) {
      const samples = { TEXT: text, INTEGER: (at - 3) * 2 ** 50, BLOB: Uint8Array.of(0, 255, at).subarray(at % 4) };
      const row = columns.map(({ type, notnull, pk }) => at === 0 && !notnull && !pk ? null : samples[type]);
      const insert = (extra, mark) =>
        `INSERT INTO ${name} (${[...columns.map((column) => column.name), ...extra]})
         VALUES (${[...row, ...extra].map((_, index) => mark + (index + 1))})`;
      sqlite.prepare(insert([], "?")).run(...row);
      await rowsOf(postgres, ...(at % 2 ? [a, b] : [a]).map((id) => [insert(["tenant_id"], "$"), [...row, id]]));
    }
  }
  const digests = digestSqlite(sqlite);
  assert.deepEqual(await digestDatabase(db.migratorDsn, { tenant: "a" }), digests);
  const records = Object.values(TABLES).map(({ name }) => name);
  assert.deepEqual(Object.keys(digests).slice(0, records.length), records);
  assert.deepEqual(digests.output_chunks.rows, texts.length);

  for (const table of Object.keys(digests)) {
    for (const { name, type } of columnsOf(table)) {
      const changed = { TEXT: `${name} || char(0)`, INTEGER: `${name} + 1`, BLOB: "x'01'" }[type];
      sqlite.exec(`BEGIN; UPDATE ${table} SET ${name} = ${changed}`);
      assert.deepEqual(differingTables(digests, digestSqlite(sqlite)), [table], name);
      sqlite.exec("ROLLBACK");
    }
  }
});
