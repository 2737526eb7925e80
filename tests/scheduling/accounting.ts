import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MINUTE, SECOND, START_MS } from "../support/fake_clock.ts";
import { FakeWorker } from "../support/fake_worker.ts";
import { every, type Scenario, type ScenarioTest } from "../support/scenario.ts";

const JOB = { id: "job" };
const SEED = 20300107;
const RUNS = 40;

const definitions = fc.record({
  schedule: fc.constantFrom(every(MINUTE), { type: "cron", expression: "* * * * *" }),
  catchUp: fc.constantFrom("latest", "all", "none"),
  overlap: fc.constantFrom("skip", "allow", "queue", "replace"),
  catchUpLimit: fc.integer({ min: 1, max: 4 }),
  maxAttempts: fc.integer({ min: 1, max: 3 }),
  retryDelayMs: fc.constantFrom(0, 40 * SECOND),
  jitterMs: fc.constantFrom(0, 0, MINUTE),
  breaker: fc.constantFrom("off", 2),
});

/** One loop under random use, beside a model of the slots that it owes. */
class Trial {
  /** The minutes whose slot came while the loop was active. */
  readonly owed: number[] = [];
  readonly workers: FakeWorker[];
  nowMs = 0;
  /** The latest that the clock has shown. */
  peakMs = 0;
  /** The first minute that has neither been owed nor passed in a pause. */
  nextMinute = 1;
  paused = false;

  constructor(readonly s: Scenario, readonly definition) {
    this.workers = [new FakeWorker(s.app, "a"), new FakeWorker(s.app, "b")];
  }

  step(ms: number): void {
    this.s.clock.set(this.nowMs += ms);
    this.peakMs = Math.max(this.peakMs, this.nowMs);
  }

  async setPaused(paused: boolean): Promise<void> {
    if (paused === this.paused) return;
    // After a step back, a slot that lies ahead again stays owed only if the scheduler had reached it.
    const reachedMs = Math.min(this.peakMs, Date.parse((await this.s.loop()).nextRunAt) - START_MS - 1);
    await this.s.app[paused ? "pauseLoop" : "resumeLoop"](JOB);
    for (; this.nextMinute * MINUTE <= Math.max(this.nowMs, reachedMs); this.nextMinute++) {
      if (paused) this.owed.push(this.nextMinute);
    }
    this.paused = paused;
  }
}

const OPERATIONS = {
  wait: (trial: Trial, pick: number) => trial.step([1, 20 * SECOND, MINUTE, MINUTE, 7 * MINUTE][pick % 5]),
  stepBack: (trial: Trial, pick: number) => trial.step(-pick * 5 * SECOND),
  claim: ({ workers }: Trial, pick: number) => workers[pick % 2].claim({ free: { command: pick % 3, agent: 0 } }),
  race: ({ workers }: Trial) => Promise.all(workers.map((worker) => worker.claim())),
  finish({ workers }: Trial, pick: number) {
    const worker = workers[pick % 2];
    const result = [{}, { exitCode: 1 }, { exitCode: 1 }, { exitCode: 75 }, { ending: "aborted" }][pick % 5];
    for (const task of worker.held.values()) return worker.finish(task, result);
  },
  loseReply: ({ workers }: Trial, pick: number) => workers[pick % 2].held.clear(),
  recover: ({ s }: Trial) => s.app.recoverLeases({}),
  runNow: ({ s }: Trial) => s.app.runNow({ ...JOB, mode: "schedule" }),
  cancel: ({ s }: Trial) => s.app.cancelRuns(JOB).catch(({ code }) => assert.equal(code, "RUN_NOT_RUNNING")),
  pause: (trial: Trial, pick: number) => trial.setPaused(pick % 3 === 0),
};

const operations = fc.array(
  fc.tuple(fc.constantFrom(...Object.keys(OPERATIONS), "wait", "wait", "race", "race", "finish", "finish"), fc.nat(29)),
  { minLength: 10, maxLength: 40, size: "max" },
);

async function assertConsistent({ s, definition, peakMs }: Trial): Promise<void> {
  const [loop, runs] = [await s.loop(), await s.runs()];
  const count = (status: string) => runs.filter((run) => run.status === status).length;
  assert.deepEqual([loop.runningCount, loop.queuedCount], [count("running"), count("queued")]);
  assert.ok(definition.overlap === "allow" || loop.runningCount <= 1, "two runs overlap");
  for (const run of runs) {
    assert.ok(run.attempt <= definition.maxAttempts);
    assert.ok(Date.parse(run.lastScheduledFor ?? run.scheduledFor) <= START_MS + peakMs, "a slot came early");
  }
}

/** Ends the schedule's time, and checks that all that waits does start and that each slot has one record. */
async function assertAccounted(trial: Trial): Promise<void> {
  const { s, workers } = trial;
  trial.step(60 * MINUTE);
  await trial.setPaused(false);
  for (let round = 0; round < 200; round++) {
    for (const worker of workers) {
      await worker.claim();
      for (const task of [...worker.held.values()]) await worker.finish(task);
    }
    const { runningCount, queuedCount } = await s.loop();
    if (runningCount + queuedCount === 0) break;
  }
  assert.partialDeepStrictEqual(await s.loop(), { runningCount: 0, queuedCount: 0 });
  await trial.setPaused(true);
  const minutes = (await s.runs()).filter((run) => run.trigger === "schedule" && run.attempt === 1).flatMap((run) =>
    Array.from({ length: run.slots ?? 1 }, (_, index) => (Date.parse(run.scheduledFor) - START_MS) / MINUTE + index)
  );
  assert.deepEqual(minutes, trial.owed);
}

/** The product's promise, under random operations. */
export function accountingProperty(test: ScenarioTest): void {
  test("each due slot has exactly one account, overlap holds, and the counts are true", async (s) => {
    const property = fc.asyncProperty(definitions, operations, async (definition, steps) => {
      const trial = new Trial(s, definition);
      trial.step(0);
      await s.create(definition);
      try {
        for (const [name, pick] of steps) {
          await OPERATIONS[name](trial, pick);
          await assertConsistent(trial);
        }
        await assertAccounted(trial);
      } finally {
        await s.app.deleteLoop(JOB);
      }
    });
    await fc.assert(property, { seed: SEED, numRuns: RUNS });
  });
}
