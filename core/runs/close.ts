import type { LoopDraft } from "../loops/draft.ts";
import type { Outcome, Run } from "./run.ts";

/** Gives a run its final state, without deciding what follows. */
export function closeRun(draft: LoopDraft, run: Run, outcome: Outcome): void {
  draft.update(run, {
    ...outcome,
    finishedAt: outcome.finishedAt ?? draft.now,
    queue: undefined,
    readyAt: undefined,
    waits: undefined,
    stopCause: undefined,
    leaseExpiresAt: undefined,
  });
}

/** Cancels a queued run at once, or asks a running one's worker to stop it. */
export function stopRun(draft: LoopDraft, run: Run, cause: string): void {
  if (run.status === "queued") closeRun(draft, run, { status: "cancelled", error: cause });
  else if (run.stopCause === undefined) draft.update(run, { stopCause: cause });
}
