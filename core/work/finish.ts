import type { LoopDraft } from "../loops/draft.ts";
import { fractionOf, type Loop } from "../loops/loop.ts";
import { end } from "../loops/status.ts";
import { closeRun } from "../runs/close.ts";
import { isFailure, type Outcome, type Run } from "../runs/run.ts";
import { countFailure } from "./breaker.ts";
import { queueOf } from "./queue.ts";

const MAX_BACKOFF_MS = 6 * 3_600_000;
const MIN_DEFERRAL_MS = 1000;

/** Doubles with each attempt, and is spread by half either way so that loops which failed together part. */
function retryDelayMs(loop: Loop, run: Run): number {
  const spread = loop.retryDelayMs * 2 ** Math.min(run.attempt - 1, 40) * (0.5 + fractionOf(run.id));
  return Math.round(Math.min(spread, Math.max(MAX_BACKOFF_MS, loop.retryDelayMs)));
}

function mayRetry(loop: Loop, run: Run): boolean {
  if (run.attempt >= loop.maxAttempts || run.attended) return false;
  if (run.trigger === "manual") return loop.archivedAt === undefined;
  return !loop.tripped && (loop.status === "active" || loop.status === "paused");
}

function queueRetry(draft: LoopDraft, run: Run): void {
  const { loop } = draft;
  draft.add({
    status: "queued",
    trigger: run.trigger,
    scheduledFor: run.scheduledFor,
    attempt: run.attempt + 1,
    inTurn: run.inTurn,
    queue: queueOf(loop),
    readyAt: draft.now + retryDelayMs(loop, run),
    waits: run.trigger === "schedule" && loop.status === "paused" ? "held" : undefined,
  });
}

function countSuccess(draft: LoopDraft, run: Run): void {
  const { loop } = draft;
  loop.failuresInRow = 0;
  loop.tripped = undefined;
  if (run.trigger === "manual") return;
  if (++loop.successesInRow >= (loop.expiresAfterRuns ?? Infinity) && loop.status !== "stopped") end(draft, "expired");
}

/** Ends a running attempt and decides what follows: a retry, the breaker, expiry, or a one-off's new slot. */
export function finish(draft: LoopDraft, run: Run, outcome: Outcome): void {
  const { loop } = draft;
  const wasStopped = run.stopCause !== undefined;
  closeRun(draft, run, outcome);
  if (run.status === "succeeded") return countSuccess(draft, run);
  if (isFailure(run.status)) {
    if (!wasStopped && mayRetry(loop, run)) queueRetry(draft, run);
    else if (run.trigger === "schedule") countFailure(loop, draft.now);
  }
  // "Try later" would mean never for a loop with no later slot.
  const goesOn = loop.status === "active" || loop.status === "paused";
  if (run.reason === "deferred" && run.trigger === "schedule" && loop.schedule.type === "once" && goesOn) {
    loop.nextRunAt ??= Math.max(draft.now, run.scheduledFor) + Math.max(loop.retryDelayMs, MIN_DEFERRAL_MS);
  }
}

/** Ends a run whose worker is gone. */
export function abandon(draft: LoopDraft, run: Run, cause: string): void {
  if (run.status === "queued") closeRun(draft, run, { status: "cancelled", error: "No worker started it" });
  else if (run.stopCause !== undefined) finish(draft, run, { status: "cancelled", error: run.stopCause });
  else finish(draft, run, { status: "abandoned", error: cause });
}
