import { killOrphans } from "../process/tree.ts";
import type { Job } from "../worker/job.ts";

/** A stopped job has 2 s between TERM and KILL, and KILL needs a moment. */
const STOP_MARGIN_MS = 3000;
const KILL_MARGIN_MS = 250;
/** Timers stand still in a suspend, so the wall clock is read this often. */
const CHECK_MS = 1000;

/** An instant on both clocks: only the wall clock counts a suspend, and only the other never goes back. */
export interface Moment {
  wallMs: number;
  steadyMs: number;
}

/** The present `Moment`. */
export function presentMoment(): Moment {
  return { wallMs: Date.now(), steadyMs: performance.now() };
}

/** Ends each job before its lease does, so that a retry on another runner never meets it. */
export class LeaseGuard {
  readonly #leasedAt = new Map<Job, Moment>();
  readonly #log: (message: string) => void;
  readonly #now: () => Moment;
  #timer?: ReturnType<typeof setTimeout>;
  #checkAt = Infinity;

  constructor(log: (message: string) => void, now = presentMoment) {
    this.#log = log;
    this.#now = now;
  }

  /** Counts a job's lease from the start of the call that granted or renewed it. */
  leased(job: Job, sentAt: Moment): void {
    this.#leasedAt.set(job, sentAt);
    this.#enforce(job, sentAt, this.#now());
  }

  release(job: Job): void {
    this.#leasedAt.delete(job);
  }

  /** Stops the jobs whose time is up. It is called by timer. */
  check(): void {
    this.close();
    const now = this.#now();
    for (const [job, leasedAt] of this.#leasedAt) this.#enforce(job, leasedAt, now);
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#checkAt = Infinity;
  }

  #enforce(job: Job, leasedAt: Moment, now: Moment): void {
    if (job.ending) return this.release(job);
    const { leaseMs, runId, loopName } = job.task;
    const leftMs = leaseMs - Math.max(now.wallMs - leasedAt.wallMs, now.steadyMs - leasedAt.steadyMs);
    // Renewal comes after a third of the lease, and must have time to succeed.
    const untilStopMs = leftMs - Math.min(STOP_MARGIN_MS, leaseMs / 3);
    if (untilStopMs <= 0 && !job.stopping) {
      this.#log(`${loopName}: stopping it, because its lease cannot be renewed (run ${runId})`);
      job.stop("Stopped because its runner could not renew its lease");
    }
    const untilKillMs = leftMs - KILL_MARGIN_MS;
    if (untilKillMs > 0) return this.#checkWithin(untilStopMs > 0 ? untilStopMs : untilKillMs);
    // A short lease, or a suspend, leaves no time for the usual grace.
    this.release(job);
    void killOrphans([{ runId }], { graceMs: 0 });
  }

  #checkWithin(ms: number): void {
    const delayMs = Math.ceil(Math.min(ms, CHECK_MS));
    if (performance.now() + delayMs >= this.#checkAt) return;
    this.close();
    this.#checkAt = performance.now() + delayMs;
    this.#timer = setTimeout(() => this.check(), delayMs);
  }
}
