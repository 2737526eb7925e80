import assert from "node:assert/strict";
import { at, DAY, HOUR, MINUTE, SECOND, START_MS } from "../support/fake_clock.ts";
import { FULL } from "../support/fake_worker.ts";
import { every, type Scenario, type ScenarioTest } from "../support/scenario.ts";

/** Runs what is ready until nothing is, and returns how many tasks came at once each time. */
async function drain(s: Scenario): Promise<number[]> {
  const waves = [];
  for (let tasks = await s.worker.claim(); tasks.length > 0; tasks = await s.worker.claim()) {
    waves.push(tasks.length);
    for (const task of tasks) await s.worker.finish(task);
  }
  return waves;
}

/** When each kind of schedule is due. */
export function scheduleCases(test: ScenarioTest): void {
  test("a fixed rate is never early, and a late start does not shift it", async (s) => {
    await s.create();
    assert.deepEqual(await s.claimAt(MINUTE - 1), []);
    assert.equal((await s.runAt(MINUTE + 20 * SECOND)).scheduledFor, at(MINUTE));
    assert.deepEqual(await s.claimAt(2 * MINUTE - 1), []);
    await s.runAt(2 * MINUTE);
  });

  test("a one-off runs once, however late, and stops", async (s) => {
    await s.create({ schedule: { type: "once", at: at(MINUTE) } });
    await s.runAt(DAY);
    assert.deepEqual(await s.claimAt(2 * DAY), []);
    await s.assertHistory(["1 succeeded"]);
    assert.equal((await s.loop()).status, "stopped");
    await assert.rejects(s.app.resumeLoop({ id: "job" }), { code: "LOOP_FINISHED" });
  });

  for (const schedule of [{ ...every(MINUTE), anchor: "fixed_delay" }, { type: "dynamic", minIntervalMs: MINUTE }]) {
    test(`${schedule.anchor ?? schedule.type} counts from the end of the last attempt`, async (s) => {
      await s.create({ schedule, maxAttempts: 2, retryDelayMs: 0 });
      const [task] = await s.claimAt(MINUTE);
      assert.deepEqual(await s.claimAt(5 * MINUTE), []);
      await s.worker.finish(task, { exitCode: 1 });
      await s.runAt(7 * MINUTE);
      assert.equal((await s.loop()).nextRunAt, at(8 * MINUTE));
      await s.runAt(DAY);
      await s.assertHistory(["1 failed", "1#2 succeeded", "8 succeeded"]);
    });
  }

  test("jitter spreads starts within its bound, and keeps the slots", async (s) => {
    for (let index = 0; index < 30; index++) await s.create({ name: `job-${index}`, jitterMs: 30 * SECOND });
    assert.deepEqual(await s.claimAt(MINUTE - 1), []);
    const [early, late] = [await s.claimAt(75 * SECOND), await s.claimAt(90 * SECOND)];
    assert.ok(early.length > 0 && late.length > 0);
    assert.deepEqual([...early, ...late].map((task) => task.scheduledFor), Array(30).fill(at(MINUTE)));
    await assert.rejects(s.create({ jitterMs: 2 * MINUTE }), { code: "VALIDATION_ERROR", message: /overtake/ });
  });
}

/** Slots that came due while no scheduler ran. */
export function catchUpCases(test: ScenarioTest): void {
  const expected = {
    latest: ["1-4 missed", "5 succeeded"],
    none: ["1-4 missed", "5 succeeded"],
    all: ["1 succeeded", "2 succeeded", "3 succeeded", "4-5 missed"],
  };
  for (const [catchUp, history] of Object.entries(expected)) {
    for (const overlap of ["skip", "allow", "queue", "replace"]) {
      test(`catch-up ${catchUp} with overlap ${overlap} runs one slot at a time`, async (s) => {
        await s.create({ catchUp, overlap, catchUpLimit: 3 });
        s.clock.set(5 * MINUTE + SECOND);
        assert.deepEqual(await drain(s), catchUp === "all" ? [1, 1, 1] : [1]);
        await s.runAt(6 * MINUTE);
        await s.assertHistory([...history, "6 succeeded"]);
      });
    }
  }

  test("catch-up none runs a slot that is a minute late, and none later", async (s) => {
    await s.create({ catchUp: "none", schedule: every(HOUR) });
    await s.runAt(HOUR + MINUTE);
    assert.deepEqual(await s.claimAt(2 * HOUR + MINUTE + 1), []);
    await s.assertHistory(["60 succeeded", "120 missed"]);
  });

  for (const schedule of [every(SECOND), { type: "cron", expression: "* * * * * *" }]) {
    test(`a month of downtime is one record (${schedule.type})`, async (s) => {
      await s.create({ schedule });
      await s.runAt(30 * DAY);
      const [stretch, ...rest] = await s.runs();
      assert.partialDeepStrictEqual(stretch, {
        reason: "missed",
        slots: 2_591_999,
        lastScheduledFor: at(30 * DAY - SECOND),
      });
      assert.deepEqual(rest.map((run) => run.scheduledFor), [at(30 * DAY)]);
    });
  }
}

/** Slots that come due while a run goes on. */
export function overlapCases(test: ScenarioTest): void {
  const expected = {
    skip: ["1 running", "2 overlap", "3 overlap", "4 overlap"],
    allow: ["1 running", "2 running", "3 running", "4 running"],
    queue: ["1 running", "2 queued", "3 queued", "4 overlap"],
    replace: ["1 running", "2 cancelled", "3 cancelled", "4 queued"],
  };
  for (const [overlap, history] of Object.entries(expected)) {
    for (const catchUp of ["latest", "all"]) {
      test(`overlap ${overlap} with catch-up ${catchUp}`, async (s) => {
        await s.create({ overlap, catchUp, catchUpLimit: 2 });
        for (const minute of [1, 2, 3, 4]) await s.claimAt(minute * MINUTE);
        await s.assertHistory(history);
      });
    }
  }

  test("queued slots start in order, each as the last one ends", async (s) => {
    await s.create({ overlap: "queue" });
    let [task] = await s.claimAt(MINUTE);
    for (const minute of [2, 3]) await s.claimAt(minute * MINUTE);
    for (const minute of [2, 3]) {
      await s.worker.finish(task);
      [task] = await s.worker.claim();
      assert.equal(task.scheduledFor, at(minute * MINUTE));
    }
  });

  test("a replacement starts only once the old process is gone, which is not retried", async (s) => {
    await s.create({ overlap: "replace", maxAttempts: 3 });
    const [task] = await s.claimAt(MINUTE);
    assert.deepEqual(await s.claimAt(2 * MINUTE), []);
    assert.deepEqual((await s.worker.exchange()).stop, [task.runId]);
    await s.worker.finish(task, { ending: "aborted" });
    await s.worker.claim();
    await s.assertHistory(["1 cancelled", "2 running"]);
  });

  test("slots do not pile up behind a full lane", async (s) => {
    await s.create();
    for (const minute of [1, 2, 3]) await s.claimAt(minute * MINUTE, FULL);
    await s.worker.claim();
    await s.assertHistory(["1 missed", "2 missed", "3 running"]);
  });
}

/** Clock steps and changes of daylight saving time. */
export function clockCases(test: ScenarioTest): void {
  for (const schedule of [every(MINUTE), { type: "cron", expression: "* * * * *" }]) {
    test(`a step back repeats no slot, even across stop and resume (${schedule.type})`, async (s) => {
      await s.create({ schedule });
      await s.runAt(10 * MINUTE);
      assert.deepEqual(await s.claimAt(3 * MINUTE), []);
      await s.app.stopLoop({ id: "job" });
      await s.app.resumeLoop({ id: "job" });
      assert.deepEqual(await s.claimAt(10 * MINUTE), []);
      await s.runAt(11 * MINUTE);
      await s.assertHistory(["1-9 missed", "10 succeeded", "11 succeeded"]);
    });
  }

  const changes = [
    ["a time in the spring gap runs at its end", "30 2 * * *", "03-30T12:00", ["03-31T01:00", "04-01T00:30"]],
    ["a time in the autumn repeat runs once", "30 2 * * *", "10-26T12:00", ["10-27T00:30", "10-28T01:30"]],
    ["a starred hour follows real time", "30 * * * *", "10-27T00:00", ["10-27T00:30", "10-27T01:30", "10-27T02:30"]],
  ] as const;
  for (const [rule, expression, from, slots] of changes) {
    test(rule, async (s) => {
      const offsetOf = (utc: string) => Date.parse(`2030-${utc}Z`) - START_MS;
      s.clock.set(offsetOf(from));
      await s.create({ schedule: { type: "cron", expression, timezone: "Europe/Berlin" } });
      for (const slot of slots.map(offsetOf)) {
        assert.deepEqual(await s.claimAt(slot - 1), []);
        assert.equal((await s.runAt(slot)).scheduledFor, at(slot));
      }
    });
  }
}
