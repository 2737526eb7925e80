import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { sqliteDriver } from "../../adapters/store/sqlite/driver.ts";
import { SQLITE_MIGRATIONS } from "../../adapters/store/sqlite/migrations.ts";
import { openSqliteStore, storePath } from "../../adapters/store/sqlite/open.ts";
import { WakeFile } from "../../adapters/store/sqlite/wake_file.ts";
import { createSqlStore } from "../../adapters/store/store.ts";
import { HOUR, MINUTE } from "../support/fake_clock.ts";
import { FakeWorker, FULL } from "../support/fake_worker.ts";
import { every, scenarioTests } from "../support/scenario.ts";
import { sqliteFactory } from "../support/stores.ts";
import { storeSuite } from "./suite.ts";

storeSuite("SQLite", sqliteFactory);

const test = scenarioTests("SQLite", sqliteFactory);
const connect = (s) => new DatabaseSync(storePath(s.opened.dataDir));

/** A store on `database` that lists the queries and counts the transactions it makes. */
function spiedStore(s, database: DatabaseSync) {
  const driver = sqliteDriver(database, "spied", new WakeFile(`${s.opened.dataDir}/wake`, assert.fail));
  const { query, transact } = driver;
  const seen = { queries: new Map(), transactions: 0 };
  driver.query = (sql, params) => (seen.queries.set(sql, params), query(sql, params));
  driver.transact = (reads, plan) => {
    seen.transactions++;
    for (const { sql, params } of reads) seen.queries.set(sql, params);
    return transact(reads, plan);
  };
  return { seen, app: s.over(createSqlStore(driver, assert.fail)) };
}

test("it uses a write-ahead log and flushes every commit", async (s) => {
  // `synchronous` belongs to a connection, so only a migration can read the store's own.
  const sql = "CREATE TABLE probe AS SELECT * FROM pragma_synchronous, pragma_journal_mode, pragma_foreign_keys";
  (await openSqliteStore(s.opened.dataDir, () => {}, [...SQLITE_MIGRATIONS, { id: "9999_probe", sql }])).close();
  using database = connect(s);
  assert.deepEqual({ ...database.prepare("SELECT * FROM probe").get() }, {
    synchronous: 2,
    journal_mode: "wal",
    foreign_keys: 1,
  });
});

test("its directory and files are private", async (s) => {
  const dataDir = `${s.opened.dataDir}/new`;
  const sqlite = await openSqliteStore(dataDir, assert.fail);
  sqlite.store.watch(["runs"], () => {});
  const modeOf = (name: string) => (Deno.statSync(`${dataDir}/${name}`).mode! & 0o777).toString(8);
  const modes = [".", ...[...Deno.readDirSync(dataDir)].map(({ name }) => name).sort()].map((name) =>
    `${name} ${modeOf(name)}`
  );
  sqlite.close();
  assert.deepEqual(modes, [". 700", "loops.sqlite 600", "loops.sqlite-shm 600", "loops.sqlite-wal 600", "wake 600"]);
});

const LEDGER_FAULTS = {
  "an unknown entry": [
    "INSERT INTO migration_ledger VALUES (999, '9999_future', 'x', 'y')",
    /"9999_future" is unknown/,
  ],
  "an altered entry": ["UPDATE migration_ledger SET checksum = 'x' WHERE position = 2", /"0002_\w+" was altered/],
  "a missing entry": ["DELETE FROM migration_ledger WHERE position = 2", /"0002_\w+" is missing/],
  "a missing last entry": [
    "DELETE FROM migration_ledger WHERE position = (SELECT max(position) FROM migration_ledger)",
    /is missing/,
  ],
  "reordered entries": ["UPDATE migration_ledger SET position = 999 WHERE position = 1", /out of order/],
  "no ledger": ["DROP TABLE migration_ledger", /no migration ledger/],
};
for (const [fault, [sql, message]] of Object.entries(LEDGER_FAULTS)) {
  test(`it refuses a store with ${fault}`, async (s) => {
    using database = connect(s);
    database.exec(sql);
    await assert.rejects(s.opened.second(), { code: "MIGRATION_MISMATCH", message });
  });
}

test("a migration that fails leaves nothing behind", async (s) => {
  const more = [{ id: "9998_good", sql: "CREATE TABLE good (id)" }, { id: "9999_bad", sql: "CREATE TABLE loops (id)" }];
  await assert.rejects(openSqliteStore(s.opened.dataDir, assert.fail, [...SQLITE_MIGRATIONS, ...more]), {
    code: "STORE_UNUSABLE",
  });
  using database = connect(s);
  assert.deepEqual(database.prepare("SELECT name FROM sqlite_schema WHERE name = 'good'").all(), []);
  await s.opened.second();
});

const DAMAGE = {
  "a loop that is not JSON": "UPDATE loops SET body = '{' WHERE name = 'bad'",
  "a loop with an unreadable schedule": `UPDATE loops SET body = json_set(body, '$.schedule',
    json('{"type":"cron","expression":"x","timezone":"UTC"}')) WHERE name = 'bad'`,
  "a queued run that is not JSON":
    "UPDATE runs SET body = '' WHERE loop_id = (SELECT id FROM loops WHERE name = 'bad')",
};
for (const [damage, sql] of Object.entries(DAMAGE)) {
  test(`${damage} is reported and set aside, and the others run`, async (s) => {
    const bad = await s.create({ name: "bad" });
    await s.create();
    await s.claimAt(MINUTE, FULL);
    using database = connect(s);
    database.exec(sql);
    await s.runAt(2 * MINUTE);
    await s.assertHistory(["1 missed", "2 succeeded"]);
    assert.deepEqual(await s.app.awaitWork({ worker: s.worker.state(), waitMs: 0 }), { ready: false });
    const [{ id: runId }] = database.prepare("SELECT id FROM runs WHERE loop_id = ? ORDER BY id").all(bad.id);
    assert.match([...s.warnings.splice(0), ...s.opened.warnings].join(), new RegExp(`${bad.id}|${runId}`));
  });
}

test("writes asked for together, and a whole pass, share one transaction", async (s) => {
  using database = connect(s);
  const { app, seen } = spiedStore(s, database);
  const create = (name) =>
    app.createLoop({ name, schedule: every(MINUTE), target: { type: "command", command: "true" } });
  await create("first");
  await Promise.all([..."abcdefghi"].map(create));
  assert.equal(seen.transactions, 2);
  s.clock.set(MINUTE);
  assert.equal((await new FakeWorker(app).claim()).length, 10);
  assert.equal(seen.transactions, 3);
});

test("no query of the scheduler scans loops or history", async (s) => {
  for (const overlap of ["skip", "queue", "replace"]) {
    await s.create({ name: overlap, overlap, keep: 2, maxAttempts: 2 });
  }
  using database = connect(s);
  const { app, seen } = spiedStore(s, database);
  const worker = new FakeWorker(app);
  for (const minute of [1, 2, 3]) {
    s.clock.set(minute * MINUTE);
    await worker.claim();
  }
  await app.awaitWork({ worker: worker.state(), waitMs: 0 });
  await app.listClaims({});
  await worker.finish([...worker.held.values()][0], { exitCode: 1 });
  s.clock.set(HOUR);
  await app.tick({});
  await worker.claim();
  assert.ok(seen.queries.size >= 10);
  for (const [sql, params] of seen.queries) {
    const steps = database.prepare(`EXPLAIN QUERY PLAN ${sql}`).all(...params).map((step) => step.detail);
    // These two indexes hold only unfinished runs.
    const scans = steps.filter((step) =>
      /^SCAN (?!json_each|queues|CONSTANT)|^SEARCH \w+$/.test(step) && !/runs_assigned|runs_ready/.test(step)
    );
    assert.deepEqual(scans, [], sql);
  }
});
