import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { digestSqlite } from "../../adapters/store/digest/sqlite.ts";
import { SQLITE_MIGRATIONS } from "../../adapters/store/sqlite/migrations.ts";
import { openSqliteStore, storePath } from "../../adapters/store/sqlite/open.ts";
import { Cli, eventually } from "../support/cli.ts";

const HOURLY = ["--every", "1h"];
const names = async (cli, ...flags) => (await cli.json(["list", ...flags])).map(({ name }) => name).sort();
const modeOf = (path) => Deno.statSync(path).mode & 0o777;

function inFile(path, work) {
  using database = new DatabaseSync(path);
  return work(database);
}

async function assertFails(cli, args, status, message) {
  const { code, stderr } = await cli.run(args);
  assert.match(stderr, message);
  assert.equal(code, status, stderr);
}

/** Overwrites the start of the first page of a table or index. */
function damagePage(path, name) {
  const sql = "SELECT (rootpage - 1) * page_size AS start FROM sqlite_schema, pragma_page_size WHERE name = ?";
  const { start } = inFile(path, (database) => database.prepare(sql).get(name));
  Deno.writeFileSync(path, Deno.readFileSync(path).fill(0xff, start, start + 100));
}

Deno.test("a backup beside a busy daemon restores exactly, held, and what it replaced is kept", async () => {
  await using cli = new Cli();
  await cli.create("once", "printf 'a\\000\\377'", ...HOURLY);
  await cli.run(["run-now", "once"]);
  await cli.json(["pause", "once"]);
  await cli.create("busy", "echo tick", "--every", "1s");
  await cli.json(["daemon", "start"]);
  await eventually("a run", async () => (await cli.json(["runs", "busy"])).length > 0);
  const file = `${cli.dir}/odd ?#%41 name.sqlite`;
  const backup = await cli.json(["backup", "create", file]);
  assert.deepEqual(inFile(file, digestSqlite), backup.tables);
  assert.deepEqual(backup.ledger.map(({ id }) => id), SQLITE_MIGRATIONS.map(({ id }) => id));
  assert.deepEqual([backup.tables.loops.rows, modeOf(file)], [2, 0o600]);
  await assertFails(cli, ["backup", "create", file], 4, /already exists/);
  await assertFails(cli, ["backup", "restore", file], 4, /while the daemon runs/);

  // The killed daemon leaves this loop in a log that must not reach the restored store.
  await cli.create("later", "true", ...HOURLY);
  Deno.kill((await cli.json(["status"])).daemon.pid, "SIGKILL");
  await eventually("its end", async () => !(await cli.json(["status"])).daemon.running);
  const restored = await cli.json(["backup", "restore", file]);
  assert.partialDeepStrictEqual(restored, { tables: backup.tables, createdAt: backup.createdAt, held: 1, active: 0 });
  assert.deepEqual(await names(cli, "--status", "paused"), ["busy", "once"]);
  assert.deepEqual(await names(cli), ["busy", "once"]);
  assert.deepEqual((await cli.run(["logs", "once"])).bytes, Uint8Array.of(97, 0, 255));
  assert.deepEqual([storePath(cli.dataDir), restored.backupPath].map(modeOf), [0o600, 0o600]);
  assert.equal((await cli.json(["doctor"])).ok, true);

  assert.match(await cli.text(["backup", "restore", restored.backupPath, "--activate"]), /Activated 2 loops/);
  assert.deepEqual(await names(cli, "--status", "active"), ["busy", "later"]);
});

Deno.test("a backup is one moment of a store that is written without a pause", async () => {
  await using cli = new Cli();
  await cli.json(["list"]);
  using writer = new DatabaseSync(storePath(cli.dataDir), { timeout: 15_000 });
  writer.exec("PRAGMA synchronous = OFF");
  let backup;
  const pending = cli.json(["backup", "create", "b"]).finally(() => backup = true);
  for (let id = 0; !backup; id++) {
    writer.exec(`REPLACE INTO runners VALUES ('r', ${id}, ''); REPLACE INTO ledgers VALUES ('r', ${id}, '')`);
    if (id % 50 === 0) await new Promise((resolve) => setTimeout(resolve));
  }
  assert.deepEqual((await pending).tables, inFile(`${cli.dir}/b`, digestSqlite));
});

Deno.test("nothing that a backup caught under way starts again by itself", async () => {
  await using cli = new Cli();
  const wait = "echo >> started; while [ ! -e go ]; do sleep 0.05; done";
  await cli.create("slow", wait, "--at", "now", "--attempts", "3");
  const steps = [wait, "echo >> ran"].map((command, at) => ({
    id: `s${at}`,
    target: { type: "command", command, shell: true, cwd: cli.dir },
    ...at > 0 && { dependsOn: ["s0"], when: "always" },
  }));
  await Deno.writeTextFile(`${cli.dir}/flow.json`, JSON.stringify({ name: "flow", steps }));
  await cli.json(["workflows", "create", "flow.json"]);
  await cli.json(["create", "workflow", "flowing", "--workflow", "flow", "--at", "now"]);
  await cli.create("queued", "echo >> ran", ...HOURLY, "--runs-on", "absent");
  await cli.json(["run-now", "queued", "--schedule"]);
  await cli.json(["daemon", "start"]);
  await eventually("both", async () => await Deno.readTextFile(`${cli.dir}/started`).catch(() => "") === "\n\n");
  await cli.json(["backup", "create", "b"]);

  const elsewhere = ["--data-dir", `${cli.dir}/elsewhere`];
  const restored = await cli.json(["backup", "restore", "b", ...elsewhere]);
  assert.partialDeepStrictEqual(restored, { backupPath: null, cancelledRuns: 2, held: 1 });
  const open = "SELECT status, waits FROM runs WHERE status IN ('queued', 'running')";
  assert.deepEqual(inFile(storePath(elsewhere[1]), (database) => database.prepare(open).all().map(Object.values)), [
    ["queued", "held"],
  ]);
  await cli.json(["tick", ...elsewhere]);
  assert.partialDeepStrictEqual(await cli.json(["runs", "slow", ...elsewhere]), [{ status: "cancelled" }]);
  assert.equal((await cli.json(["runs", "slow"]))[0].status, "running", "the original job is left alone");
  assert.deepEqual([await Deno.readTextFile(`${cli.dir}/started`), existsSync(`${cli.dir}/ran`)], ["\n\n", false]);
});

Deno.test("a backup that is damaged, foreign or too new is refused, and the store stays as it is", async () => {
  await using cli = new Cli();
  await assertFails(cli, ["backup", "create", "b"], 3, /does not exist/);
  assert.deepEqual(readdirSync(cli.dir), []);
  await cli.create("a", "echo marker", ...HOURLY);
  await assertFails(cli, ["backup", "create", "nowhere/b"], 64, /directory does not exist/);
  await assertFails(cli, ["backup", "restore", "b"], 3, /does not exist/);
  await assertFails(cli, ["backup", "restore", "."], 64, /not a file/);
  await cli.json(["backup", "create", "good"]);
  const good = Deno.readFileSync(`${cli.dir}/good`);
  const store = Deno.readFileSync(storePath(cli.dataDir));
  const bad = `${cli.dir}/bad`;
  const exec = (sql) => () => inFile(bad, (database) => database.exec(sql));
  const faults = [
    [() => Deno.truncateSync(bad, 0), /no Loops store/],
    [() => Deno.truncateSync(bad, good.length - 4096), /malformed/],
    [() => Deno.writeTextFileSync(bad, "{}".repeat(999)), /not a database/],
    [() => damagePage(bad, "loops"), /malformed/],
    [exec("UPDATE loops SET body = replace(body, 'marker', 'barker')"), /rows of loops fail their hash/],
    [exec("DROP TABLE runners"), /rows of runners fail their hash/],
    [exec("DROP TABLE migration_ledger"), /no migration ledger/],
    [exec("INSERT INTO migration_ledger VALUES (999, '9999_future', '', '')"), /"9999_future" is unknown/],
  ];
  for (const [spoil, message] of faults) {
    Deno.writeFileSync(bad, good);
    spoil();
    const { code, stderr } = await cli.run(["backup", "restore", "bad"]);
    assert.match(stderr, message);
    assert.notEqual(code, 0);
  }
  const { close } = await openSqliteStore(cli.dataDir, assert.fail);
  await assertFails(cli, ["backup", "restore", "good"], 4, /another Loops process/).finally(close);
  assert.deepEqual(Deno.readFileSync(storePath(cli.dataDir)), store);
  assert.deepEqual(readdirSync(cli.dataDir).filter((name) => !name.startsWith("loops.sqlite")), []);
});

Deno.test("doctor finds a damaged page, no backup of it succeeds, and a restore mends it", async () => {
  await using cli = new Cli();
  await cli.create("a", "echo hello", ...HOURLY);
  await cli.run(["run-now", "a"]);
  await cli.json(["backup", "create", "good"]);
  const store = storePath(cli.dataDir);
  for (const name of ["runs_of_loop", "output_chunks"]) {
    await cli.json(["backup", "restore", "good"]);
    damagePage(store, name);
    const { code, stdout } = await cli.run(["doctor"]);
    assert.match(stdout, /^fail +The store is damaged/m);
    assert.equal(code, 1);
    await assertFails(cli, ["backup", "create", "bad"], 1, /Cannot back up .*malformed/);
  }
  assert.deepEqual(readdirSync(cli.dir).sort(), ["data", "good"]);
  Deno.writeTextFileSync(store, "not even a header".repeat(999));
  const { backupPath } = await cli.json(["backup", "restore", "good"]);
  assert.match(Deno.readTextFileSync(backupPath), /^not even a header/);
  assert.equal(await cli.text(["logs", "a"]), "hello\n");
});

Deno.test("a schema upgrade takes one backup first, however many commands race to it", async () => {
  await using cli = new Cli();
  const older = SQLITE_MIGRATIONS.slice(0, -1);
  (await openSqliteStore(cli.dataDir, assert.fail, older)).close();
  inFile(storePath(cli.dataDir), (database) => database.exec(`INSERT INTO runners VALUES ('r', 1, '{"id":"r"}')`));
  const old = await cli.json(["backup", "create", "old"]);
  assert.equal(old.ledger.length, older.length);

  await Deno.writeTextFile(`${cli.dataDir}/backups`, "in the way");
  await assertFails(cli, ["list"], 1, /backups/);
  await Deno.remove(`${cli.dataDir}/backups`);
  const failing = [...older, { id: "9999_bad", sql: "CREATE TABLE loops (id)" }];
  await assert.rejects(openSqliteStore(cli.dataDir, assert.fail, failing), { code: "STORE_UNUSABLE" });
  const racing = await Promise.all([1, 2, 3].map(() => cli.run(["list"])));
  assert.deepEqual(racing.map(({ code }) => code), [0, 0, 0]);
  const [kept, ...others] = readdirSync(`${cli.dataDir}/backups`).map((name) => `${cli.dataDir}/backups/${name}`);
  assert.deepEqual(others, []);
  assert.equal(racing.filter(({ stderr }) => stderr.includes(kept)).length, 1);
  assert.partialDeepStrictEqual(await cli.json(["backup", "restore", kept]), {
    tables: old.tables,
    ledger: old.ledger,
  });
  assert.deepEqual(await cli.run(["list", "-j"]).then(({ stdout, stderr }) => [stdout, stderr]), ["[]\n", ""]);
});

Deno.test("gc keeps the newest automatic backups of each reason, and every file that is not one", async () => {
  await using cli = new Cli();
  await cli.json(["list"]);
  const directory = `${cli.dataDir}/backups`;
  const kept = (reason, day, ending = "sqlite") =>
    `${directory}/loops-${reason}-2027-01-0${day}T00-00-00-000Z.${ending}`;
  const stray = kept("upgrade", 8, "sqlite.partial");
  const staying = [2, 3, 4].map((day) => kept("upgrade", day))
    .concat(
      kept("replaced", 1),
      kept("upgrade", 1, "db"),
      kept("upgrade", 9, "sqlite.partial"),
      `${directory}/mine.sqlite`,
    );
  await Deno.mkdir(directory);
  for (const path of [...staying, stray, kept("upgrade", 1)]) await Deno.writeTextFile(path, "");
  await Deno.utime(stray, 0, 0);
  const preview = await cli.json(["gc"]);
  assert.deepEqual([preview.backups.keep, preview.backups.pruned, preview.strayFiles], [3, [kept("upgrade", 1)], [
    stray,
  ]]);
  assert.deepEqual((await cli.json(["gc", "--apply"])).backups, preview.backups);
  assert.deepEqual(readdirSync(directory).map((name) => `${directory}/${name}`).sort(), staying.sort());
  assert.deepEqual((await cli.json(["gc", "--backup-keep", "1"])).backups.kept, [
    kept("upgrade", 4),
    kept("replaced", 1),
  ]);
});
