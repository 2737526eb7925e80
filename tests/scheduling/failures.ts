import assert from "node:assert/strict";
import { at, DAY, HOUR, MINUTE, START_MS } from "../support/fake_clock.ts";
import { every, type ScenarioTest } from "../support/scenario.ts";

const FAILS = { exitCode: 1 };

/** What follows an attempt that did not succeed. */
export function retryCases(test: ScenarioTest): void {
  test("retries back off, each is its own record, and the last one ends the slot", async (s) => {
    await s.create({ schedule: every(DAY), maxAttempts: 4, retryDelayMs: MINUTE });
    let nowMs = DAY;
    for (const [index, result] of [FAILS, { ending: "timed_out" }, { ending: "not_started" }].entries()) {
      await s.runAt(nowMs, result);
      const delayMs = Date.parse((await s.runs()).at(-1).readyAt) - START_MS - nowMs;
      assert.ok(Math.abs(delayMs / (MINUTE * 2 ** index) - 1) <= 0.5, `${delayMs} ms`);
      assert.deepEqual(await s.claimAt((nowMs += delayMs) - 1), []);
    }
    await s.runAt(nowMs, FAILS);
    await s.assertHistory(["1440 failed", "1440#2 timed_out", "1440#3 failed", "1440#4 failed"]);
    assert.partialDeepStrictEqual(await s.loop(), { failuresInRow: 1, nextRunAt: at(2 * DAY) });
  });

  test("a slot that comes while a retry waits is skipped", async (s) => {
    await s.create({ maxAttempts: 2, retryDelayMs: HOUR });
    await s.runAt(MINUTE, FAILS);
    await s.claimAt(2 * MINUTE);
    await s.assertHistory(["1 failed", "1#2 queued", "2 overlap"]);
  });

  test("a cancelled run is not retried, even if its process then fails", async (s) => {
    await s.create({ maxAttempts: 2 });
    const [task] = await s.claimAt(MINUTE);
    await s.app.cancelRuns({ id: task.runId });
    await s.worker.finish(task, FAILS);
    await s.assertHistory(["1 failed"]);
  });

  test("exit 75 and a false condition are skips: no retry, no failure", async (s) => {
    await s.create({ maxAttempts: 3, breaker: 1, when: "test -e flag" });
    assert.equal((await s.runAt(MINUTE, { exitCode: 75 })).when, "test -e flag");
    await s.runAt(2 * MINUTE, { exitCode: 1, inCondition: true });
    await s.runAt(3 * MINUTE);
    await s.assertHistory(["1 deferred", "2 condition", "3 succeeded"]);
  });

  test("a one-off that says try later is tried later", async (s) => {
    await s.create({ schedule: { type: "once", at: at(MINUTE) } });
    await s.runAt(MINUTE, { exitCode: 75 });
    await s.runAt(2 * MINUTE);
    await s.assertHistory(["1 deferred", "2 succeeded"]);
    assert.equal((await s.loop()).status, "stopped");
  });
}

/** The circuit breaker. */
export function breakerCases(test: ScenarioTest): void {
  test("a failing command keeps running unless it has a breaker", async (s) => {
    await s.create();
    for (let minute = 1; minute <= 8; minute++) await s.runAt(minute * MINUTE, FAILS);
    assert.equal((await s.loop()).failuresInRow, 8);
  });

  test("an open breaker probes after a growing cool-down, and closes on success", async (s) => {
    await s.create({ breaker: 2 });
    for (let minute = 1; minute <= 8; minute++) {
      for (const task of await s.claimAt(minute * MINUTE)) await s.worker.finish(task, minute < 7 ? FAILS : {});
    }
    const probed = ["3 breaker", "4 failed", "5 breaker", "6 breaker", "7 succeeded"];
    await s.assertHistory(["1 failed", "2 failed", ...probed, "8 succeeded"]);
    assert.equal((await s.loop()).breakerOpenUntil, undefined);
  });

  test("an open breaker stops a backlog", async (s) => {
    await s.create({ breaker: 1, catchUp: "all" });
    await s.runAt(3 * MINUTE, FAILS);
    for (let pass = 0; pass < 2; pass++) assert.deepEqual(await s.worker.claim(), []);
    await s.assertHistory(["1 failed", "2 breaker", "3 breaker"]);
  });

  const closers = {
    resume: (app) => app.resumeLoop({ id: "job" }),
    "breaker off": (app) => app.updateLoop({ id: "job", breaker: "off" }),
  };
  for (const [name, close] of Object.entries(closers)) {
    test(`${name} closes a breaker at once`, async (s) => {
      await s.create({ breaker: 1 });
      await s.runAt(MINUTE, FAILS);
      assert.match((await s.app.explainLoop({ id: "job" })).reasons.join(), /breaker is open/);
      await close(s.app);
      await s.runAt(2 * MINUTE);
    });
  }
}
