import type { LoopsApplication } from "../../core/application.ts";
import type { Report, Result, Task } from "../../core/work/protocol.ts";

/** Speaks the worker's protocol one step at a time, and starts no process. */
export class FakeWorker {
  readonly held = new Map<string, Task>();

  constructor(readonly app: LoopsApplication, readonly id = "worker") {}

  /** What it says of itself. By default it has room, and does the scheduler's part too. */
  state(overrides = {}) {
    const { id } = this;
    return {
      id,
      name: id,
      free: { command: 100, agent: 8 },
      holding: [...this.held.keys()],
      schedules: true,
      ...overrides,
    };
  }

  async exchange(overrides = {}, reports: Report[] = []) {
    const reply = await this.app.exchangeWork({ worker: this.state(overrides), reports });
    for (const task of reply.tasks) this.held.set(task.runId, task);
    for (const { runId, result } of reports) if (result) this.held.delete(runId);
    return reply;
  }

  /** Accounts for what is due and claims what is ready. */
  async claim(overrides = {}): Promise<Task[]> {
    return (await this.exchange(overrides)).tasks;
  }

  /** Sends one report, without scheduling or claiming, and returns its answer. */
  async report({ runId, claimToken }: Task, news: Partial<Report> = {}) {
    return (await this.exchange({ ...FULL, schedules: false }, [{ runId, claimToken, ...news }])).answers[0];
  }

  /** Reports that a task's process ended: by default, well. */
  finish(task: Task, result: Partial<Result> = {}) {
    const exit = result.ending === undefined ? { exitCode: 0 } : {};
    return this.report(task, { result: { ending: "exited", durationMs: 5, agoMs: 0, ...exit, ...result } });
  }
}

/** A worker's state when it has no room. */
export const FULL = { free: { command: 0, agent: 0 } };
