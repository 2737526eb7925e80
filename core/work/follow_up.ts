import type { LoopDraft } from "../loops/draft.ts";
import type { Loop } from "../loops/loop.ts";
import { end } from "../loops/status.ts";
import { isFailure, type Run } from "../runs/run.ts";
import { countFailure } from "./breaker.ts";
import { queueOf } from "./queue.ts";
import { isWorthRetrying, resumeOf, retryDelayMs } from "./retry.ts";

const MIN_DEFERRAL_MS = 1000;

function goesOn({ status }: Loop): boolean {
  return status === "active" || status === "paused";
}

function mayRetry(loop: Loop, run: Run): boolean {
  if (run.attempt >= loop.maxAttempts || run.attended || !isWorthRetrying(run)) return false;
  return run.trigger === "manual" ? loop.archivedAt === undefined : !loop.tripped && goesOn(loop);
}

function queueRetry(draft: LoopDraft, run: Run): void {
  const { loop } = draft;
  draft.add({
    status: "queued",
    trigger: run.trigger,
    scheduledFor: run.scheduledFor,
    attempt: run.attempt + 1,
    inTurn: run.inTurn,
    resume: resumeOf(run),
    queue: queueOf(loop),
    readyAt: draft.now + retryDelayMs(loop.retryDelayMs, run),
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

/** Decides what follows a loop's finished run: a retry, the breaker, expiry, or a one-off's new slot. */
export function followRun(draft: LoopDraft, run: Run, wasCancelled: boolean): void {
  const { loop, now } = draft;
  if (run.status === "succeeded") return countSuccess(draft, run);
  if (isFailure(run.status)) {
    if (!wasCancelled && mayRetry(loop, run)) queueRetry(draft, run);
    // A workflow or goal that its budget cut short is not broken, and a breaker could outlast the window.
    else if (run.trigger === "schedule" && run.reason !== "budget") countFailure(loop, run.startedAt ?? now, now);
  }
  // "Try later" would mean never for a loop with no later slot.
  const later = run.status === "skipped" && (run.reason === "deferred" || run.retryAt !== undefined);
  if (later && run.trigger === "schedule" && loop.schedule.type === "once" && goesOn(loop)) {
    const soonest = Math.max(now, run.scheduledFor) + MIN_DEFERRAL_MS;
    loop.nextRunAt ??= Math.max(soonest, run.retryAt ?? now + loop.retryDelayMs);
  }
}
