import type { LoopsApplication } from "../../core/application.ts";
import { LANES } from "../../core/loops/target.ts";
import type { WorkerState } from "../../core/work/protocol.ts";
import { sleep } from "../process/timer.ts";

/** Shorter than the idle limit of common proxies. */
const WAIT_MS = 25_000;
const AFTER_FAILURE_MS = 250;

/** Keeps one long wait for work open, and opens a new one only when what the worker waits for has changed. */
export class WorkListener {
  readonly #app: Pick<LoopsApplication, "awaitWork">;
  readonly #onWork: () => void;
  #current?: { key: string; abort: AbortController };

  constructor(app: Pick<LoopsApplication, "awaitWork">, onWork: () => void) {
    this.#app = app;
    this.#onWork = onWork;
  }

  /** `worker.holding` lists the runs whose cancellation should wake it. */
  listen(worker: WorkerState): void {
    const key = `${LANES.map((lane) => worker.free[lane] > 0)} ${worker.schedules} ${worker.holding}`;
    if (this.#current?.key === key) return;
    this.close();
    this.#current = { key, abort: new AbortController() };
    void this.#wait(worker, this.#current.abort.signal);
  }

  close(): void {
    this.#current?.abort.abort();
    this.#current = undefined;
  }

  async #wait(worker: WorkerState, signal: AbortSignal): Promise<void> {
    try {
      while (!signal.aborted && !(await this.#app.awaitWork({ worker, waitMs: WAIT_MS }, { signal })).ready);
    } catch {
      // The exchange that follows meets the same fault, reports it and backs off.
      if (!signal.aborted) await sleep(AFTER_FAILURE_MS);
    }
    if (signal.aborted) return;
    this.#current = undefined;
    this.#onWork();
  }
}
