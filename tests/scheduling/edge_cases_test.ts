import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { at, DAY, HOUR, MINUTE } from "../support/fake_clock.ts";
import { FULL } from "../support/fake_worker.ts";
import { every, scenarioTests } from "../support/scenario.ts";
import { sqliteFactory } from "../support/stores.ts";

const test = scenarioTests("SQLite", sqliteFactory);
const JOB = { id: "job" };

test("a row that is JSON but lacks a field does not stop the others", async (s) => {
  await s.create({ name: "bad" });
  await s.create();
  using database = new DatabaseSync(`${s.opened.dataDir}/loops.sqlite`);
  database.exec("UPDATE loops SET body = json_remove(body, '$.labels') WHERE name = 'bad'");
  assert.ok((await s.claimAt(MINUTE)).some((task) => task.loopName === "job"));
  s.warnings.length = 0;
});

test("a loop goes on after its queued run is damaged", async (s) => {
  await s.create();
  await s.claimAt(MINUTE, FULL);
  using database = new DatabaseSync(`${s.opened.dataDir}/loops.sqlite`);
  database.exec("UPDATE runs SET body = ''");
  await s.app.stopLoop(JOB);
  await s.app.resumeLoop(JOB);
  await s.runAt(HOUR);
});

test("expiresAfterRuns counts afresh after pause and resume of an expired loop", async (s) => {
  await s.create({ expiresAfterRuns: 2 });
  for (const minute of [1, 2]) await s.runAt(minute * MINUTE);
  await s.app.pauseLoop(JOB);
  await s.app.resumeLoop(JOB);
  await s.runAt(3 * MINUTE);
  assert.equal((await s.loop()).status, "active");
});

test("a manual run does not use up a one-off's only slot", async (s) => {
  await s.create({ schedule: { type: "once", at: at(MINUTE) } });
  await s.app.runNow({ ...JOB, mode: "schedule" });
  const [manual] = await s.claimAt(1000);
  await s.claimAt(MINUTE);
  await s.worker.finish(manual);
  await s.runAt(MINUTE + 1000);
});

test("keep spares the newest runs after a step back", async (s) => {
  await s.create({ schedule: every(DAY), keep: 2 });
  const ids = [];
  for (const ms of [HOUR, HOUR + 1, 1, 2]) {
    s.clock.set(ms);
    await s.app.runNow({ ...JOB, mode: "schedule" });
    ids.push((await s.runAt(ms)).runId);
  }
  assert.equal((await s.app.getRun(JOB)).run.id, ids[3]);
  assert.deepEqual((await s.app.listRuns({})).runs.map((run) => run.id), [ids[3], ids[2]]);
});

test("a manual run's retry does not start after its loop is stopped", async (s) => {
  await s.create({ maxAttempts: 2, retryDelayMs: 0 });
  await s.app.runNow({ ...JOB, mode: "schedule" });
  await s.runAt(1, { exitCode: 1 });
  await s.app.stopLoop(JOB);
  assert.deepEqual(await s.claimAt(2), []);
});

test("failures of runs that began before the breaker opened do not lengthen its cool-down", async (s) => {
  await s.create({ overlap: "allow", breaker: 1 });
  for (const minute of [1, 2, 3, 4, 5, 6]) await s.claimAt(minute * MINUTE);
  for (const task of [...s.worker.held.values()]) await s.worker.finish(task, { exitCode: 1 });
  assert.equal((await s.loop()).breakerOpenUntil, at(7.5 * MINUTE));
});

test("an open breaker lets only one probe run at a time", async (s) => {
  await s.create({ overlap: "allow", breaker: 1 });
  await s.runAt(MINUTE, { exitCode: 1 });
  for (let minute = 2; minute <= 10; minute++) await s.claimAt(minute * MINUTE);
  assert.equal((await s.loop()).runningCount, 1);
});

test("with catch-up latest, resume after a long pause runs no stale slot", async (s) => {
  await s.create({ schedule: every(DAY) });
  await s.claimAt(DAY, FULL);
  await s.app.pauseLoop(JOB);
  s.clock.set(30.5 * DAY);
  await s.app.resumeLoop(JOB);
  assert.deepEqual(await s.worker.claim(), []);
});
