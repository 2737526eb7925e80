import assert from "node:assert/strict";
import { createApplication, type LoopsApplication } from "../../core/application.ts";
import type { Store } from "../../core/ports.ts";
import { FakeClock, MINUTE, START_MS } from "./fake_clock.ts";
import { FakeWorker } from "./fake_worker.ts";
import type { StoreFactory } from "./stores.ts";

/** A schedule at a fixed rate. */
export const every = (everyMs: number) => ({ type: "interval", everyMs });

/** The application over one store, with a fake clock, a fake worker and no host, so that leases rule. */
export class Scenario {
  readonly clock = new FakeClock();
  readonly warnings: string[] = [];
  readonly store: Store;
  readonly app: LoopsApplication;
  readonly worker: FakeWorker;

  constructor(readonly opened: Awaited<ReturnType<StoreFactory>>) {
    this.store = opened.store;
    this.app = this.over(opened.store);
    this.worker = new FakeWorker(this.app);
  }

  /** Another application with the same clock. */
  over(store: Store, context = {}): LoopsApplication {
    const warn = (message: string) => this.warnings.push(message);
    return createApplication({ store, clock: this.clock, actor: { id: "owner" }, warn, ...context });
  }

  /** A worker of another process, on its own connection. */
  async rival(id = "rival"): Promise<FakeWorker> {
    return new FakeWorker(this.over(await this.opened.second()), id);
  }

  /** Creates a loop: by default one named "job" that is due every minute. */
  async create(fields = {}) {
    const target = { type: "command", command: "true" };
    return (await this.app.createLoop({ name: "job", schedule: every(MINUTE), target, ...fields })).loop;
  }

  async loop(id = "job") {
    return (await this.app.getLoop({ id })).loop;
  }

  /** Moves the clock to `ms` after the start, and has the worker claim what is then ready. */
  claimAt(ms: number, overrides = {}) {
    this.clock.set(ms);
    return this.worker.claim(overrides);
  }

  /** Claims the one task that is ready at `ms`, and ends it. */
  async runAt(ms: number, result = {}) {
    const tasks = await this.claimAt(ms);
    assert.equal(tasks.length, 1, `one task at ${ms} ms`);
    assert.equal(await this.worker.finish(tasks[0], result), "accepted");
    return tasks[0];
  }

  /** A loop's runs, by slot and attempt. */
  async runs(loopId = "job") {
    const { runs } = await this.app.listRuns({ loopId, limit: 1000 });
    return runs.reverse().sort((a, b) => a.scheduledFor.localeCompare(b.scheduledFor) || a.attempt - b.attempt);
  }

  /** Checks a loop's runs, each written like "2 failed", "3#2 queued" or "4-9 missed": minutes, attempt, outcome. */
  async assertHistory(expected: string[], loopId = "job"): Promise<void> {
    const minute = (instant: string) => (Date.parse(instant) - START_MS) / MINUTE;
    const lines = (await this.runs(loopId)).map((run) => {
      const slots = [run.scheduledFor, run.lastScheduledFor].filter(Boolean).map(minute).join("-");
      const subject = run.trigger === "manual" ? "manual" : slots;
      return `${subject}${run.attempt > 1 ? `#${run.attempt}` : ""} ${run.reason ?? run.status}`;
    });
    assert.deepEqual(lines, expected);
  }
}

/** Registers one test, which gets a fresh scenario. */
export type ScenarioTest = (name: string, body: (scenario: Scenario) => Promise<void>) => void;

/** Runs `body` on a new store. A fault that the application worked around fails it. */
export async function withScenario(factory: StoreFactory, body: (scenario: Scenario) => Promise<void>): Promise<void> {
  const scenario = new Scenario(await factory());
  try {
    await body(scenario);
    assert.deepEqual(scenario.warnings, []);
  } finally {
    await scenario.opened.close();
  }
}

/** How to register tests that run on the stores of `factory`. */
export function scenarioTests(label: string, factory: StoreFactory): ScenarioTest {
  return (name, body) => Deno.test(`${label}: ${name}`, () => withScenario(factory, body));
}
