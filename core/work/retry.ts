import type { FailureClass } from "../agents/outcome.ts";
import { fractionOf } from "../loops/loop.ts";
import type { Run } from "../runs/run.ts";

const MAX_BACKOFF_MS = 6 * 3_600_000;

/** The same request would be refused again, or spend as much again. */
const FINAL_CLASSES: readonly (FailureClass | undefined)[] = ["refused", "cap_reached"];

/** These take a while to pass. */
const SLOW_CLASSES: readonly (FailureClass | undefined)[] = ["auth", "rate_limit", "provider_unavailable"];

/** Whether another attempt could end differently. */
export function isWorthRetrying(run: Run): boolean {
  return !FINAL_CLASSES.includes(run.failureClass) && run.reason !== "budget";
}

/** Doubles with each attempt, and is spread by half either way so that loops which failed together part. */
export function retryDelayMs(baseMs: number, run: Run): number {
  const factor = 2 ** Math.min(run.attempt - 1, 40) * (SLOW_CLASSES.includes(run.failureClass) ? 4 : 1);
  return Math.round(Math.min(baseMs * factor * (0.5 + fractionOf(run.id)), Math.max(MAX_BACKOFF_MS, baseMs)));
}

/** A retry after a crash takes over the finished steps. After an ordinary failure it starts afresh. */
export function resumeOf({ status, flow, workflow }: Run): Run["resume"] {
  return status === "abandoned" && flow
    ? { lineage: flow.lineage, states: flow.states, hash: workflow!.hash }
    : undefined;
}
