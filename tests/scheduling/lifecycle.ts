import assert from "node:assert/strict";
import { at, DAY, HOUR, MINUTE, SECOND } from "../support/fake_clock.ts";
import { FULL } from "../support/fake_worker.ts";
import { every, type ScenarioTest } from "../support/scenario.ts";

const JOB = { id: "job" };

/** Pause, stop and archive, and the ways back. */
export function pauseCases(test: ScenarioTest): void {
  for (
    const [halt, goOn] of [["pauseLoop", "resumeLoop"], ["stopLoop", "resumeLoop"], ["archiveLoop", "unarchiveLoop"]]
  ) {
    test(`${halt} accounts for what was due, and the time after it owes nothing`, async (s) => {
      await s.create({ catchUp: "all" });
      s.clock.set(2 * MINUTE);
      await s.app[halt](JOB);
      assert.deepEqual(await s.claimAt(10 * MINUTE), []);
      await s.app[goOn](JOB);
      assert.deepEqual(await s.worker.claim(), []);
      await s.runAt(11 * MINUTE);
      await s.assertHistory(["1-2 missed", "11 succeeded"]);
    });
  }

  test("a pause lets a run end, and holds its retry", async (s) => {
    await s.create({ maxAttempts: 2, retryDelayMs: 0 });
    const [task] = await s.claimAt(MINUTE);
    await s.app.pauseLoop(JOB);
    assert.deepEqual((await s.worker.exchange()).stop, []);
    await s.worker.finish(task, { exitCode: 1 });
    assert.deepEqual(await s.claimAt(HOUR), []);
    await s.app.resumeLoop(JOB);
    await s.runAt(HOUR);
    await s.assertHistory(["1 failed", "1#2 succeeded"]);
  });

  test("a stop cancels queued slots and retries nothing", async (s) => {
    await s.create({ overlap: "queue", maxAttempts: 2 });
    const [task] = await s.claimAt(MINUTE);
    await s.claimAt(2 * MINUTE);
    await s.app.stopLoop(JOB);
    await s.worker.finish(task, { exitCode: 1 });
    await s.assertHistory(["1 failed", "2 cancelled"]);
  });

  test("a one-off that passed while paused says so", async (s) => {
    await s.create({ schedule: { type: "once", at: at(MINUTE) } });
    await s.app.pauseLoop(JOB);
    s.clock.set(HOUR);
    await s.app.resumeLoop(JOB);
    assert.deepEqual(await s.worker.claim(), []);
    await s.assertHistory(["1 missed"]);
  });

  test("an archived loop refuses changes, and comes back as it was", async (s) => {
    await s.create();
    await s.app.pauseLoop(JOB);
    await s.app.archiveLoop(JOB);
    await assert.rejects(s.app.resumeLoop(JOB), { code: "LOOP_ARCHIVED" });
    await assert.rejects(s.app.runNow({ ...JOB, mode: "schedule" }), { code: "LOOP_ARCHIVED" });
    assert.equal((await s.app.unarchiveLoop(JOB)).loop.status, "paused");
  });
}

/** Changes to a loop's definition. */
export function editCases(test: ScenarioTest): void {
  test("a new schedule starts from now, and the same one keeps its cadence", async (s) => {
    await s.create();
    s.clock.set(30 * SECOND);
    assert.equal((await s.app.updateLoop({ ...JOB, schedule: every(MINUTE) })).loop.nextRunAt, at(MINUTE));
    s.clock.set(2 * MINUTE);
    await s.app.updateLoop({ ...JOB, schedule: every(10 * MINUTE) });
    await s.runAt(12 * MINUTE);
    await s.assertHistory(["1-2 missed", "12 succeeded"]);
  });

  test("a queued run takes the edited command", async (s) => {
    await s.create();
    await s.claimAt(MINUTE, FULL);
    await s.app.updateLoop({ ...JOB, target: { command: "false" } });
    assert.equal((await s.runAt(MINUTE)).target.command, "false");
  });

  test("a finished one-off runs again at a new time", async (s) => {
    await s.create({ schedule: { type: "once", at: at(MINUTE) } });
    await s.runAt(MINUTE);
    await s.app.updateLoop({ ...JOB, schedule: { type: "once", at: at(HOUR) } });
    await s.runAt(HOUR);
    await s.assertHistory(["1 succeeded", "60 succeeded"]);
  });

  test("a refused edit changes nothing", async (s) => {
    const before = await s.create();
    s.clock.set(HOUR);
    const edit = s.app.updateLoop({ ...JOB, schedule: every(SECOND), jitterMs: MINUTE });
    await assert.rejects(edit, { code: "VALIDATION_ERROR" });
    assert.deepEqual([await s.loop(), await s.runs()], [before, []]);
  });
}

/** The two ways in which a loop ends by itself. */
export function expiryCases(test: ScenarioTest): void {
  test("downtime across expiresAt runs nothing, and owes only the slots before it", async (s) => {
    await s.create({ expiresAt: at(4 * MINUTE), catchUp: "all" });
    assert.deepEqual(await s.claimAt(HOUR), []);
    await assert.rejects(s.app.resumeLoop(JOB), { code: "LOOP_FINISHED" });
    await s.app.updateLoop({ ...JOB, expiresAt: null, status: "active" });
    await s.runAt(61 * MINUTE);
    await s.assertHistory(["1-3 missed", "61 succeeded"]);
  });

  test("expiresAfterRuns counts scheduled successes in a row", async (s) => {
    await s.create({ expiresAfterRuns: 2 });
    for (const [index, exitCode] of [0, 1, 0, 75].entries()) await s.runAt((index + 1) * MINUTE, { exitCode });
    await s.app.runNow({ ...JOB, mode: "schedule" });
    await s.runAt(4 * MINUTE);
    assert.equal((await s.loop()).status, "active");
    await s.runAt(5 * MINUTE);
    assert.equal((await s.loop()).status, "expired");
  });

  test("expiresAfterRuns ends a backlog", async (s) => {
    await s.create({ expiresAfterRuns: 1, catchUp: "all" });
    await s.runAt(3 * MINUTE);
    await s.assertHistory(["1 succeeded", "2 cancelled", "3 cancelled"]);
  });
}

/** What is deleted, and only when asked. */
export function historyCases(test: ScenarioTest): void {
  test("keep trims old runs, but never one that goes on", async (s) => {
    await s.create({ keep: 2, overlap: "allow" });
    await s.claimAt(MINUTE);
    for (const minute of [2, 3, 4, 5]) await s.runAt(minute * MINUTE);
    await s.assertHistory(["1 running", "4 succeeded", "5 succeeded"]);
  });

  test("gc deletes only runs that are both old and outside the newest, and a dry run none", async (s) => {
    await s.create({ schedule: every(DAY) });
    for (const day of [1, 2, 3, 4]) await s.runAt(day * DAY);
    const pruned = async (input) => (await s.app.pruneHistory(input)).history.loopRuns;
    assert.equal(await pruned({ maxAgeDays: 0.5, dryRun: true }), 3);
    assert.equal(await pruned({ maxAgeDays: 0.5, keepPerLoop: 3 }), 1);
    assert.equal(await pruned({ maxAgeDays: 1.5, keepPerLoop: 0 }), 1);
    await assert.rejects(pruned({}), { code: "VALIDATION_ERROR" });
    await s.assertHistory(["4320 succeeded", "5760 succeeded"]);
    await pruned({ keepPerLoop: 0 });
    assert.deepEqual(await s.worker.claim(), []);
  });
}
