import { charge } from "../budgets/charge.ts";
import type { LoopDraft } from "../loops/draft.ts";
import type { Run } from "../runs/run.ts";
import { finish, timeOut } from "./parts.ts";
import { partQueueOf } from "./queue.ts";

function abandon(draft: LoopDraft, run: Run, cause: string): void {
  if (run.status === "queued") return finish(draft, run, { status: "cancelled", error: "No worker started it" });
  charge(draft, run, undefined);
  const { stopCause, stopStatus = "cancelled" } = run;
  finish(
    draft,
    run,
    stopCause === undefined ? { status: "abandoned", error: cause } : { status: stopStatus, error: stopCause },
  );
}

/** Deals with a run whose worker died. A workflow or goal outlives it, and goes on with any other. */
export function orphan(draft: LoopDraft, run: Run): void {
  if (run.claimToken !== undefined || (run.status === "queued" && !run.parents)) {
    return abandon(draft, run, "Its worker died before it ended");
  }
  const queue = run.status === "queued" ? partQueueOf(draft.loop, draft.rootOf(run), run.job!) : undefined;
  draft.update(run, { workerId: undefined, queue });
}

/** Deals with a run whose lease or time has run out. */
export function expire(draft: LoopDraft, run: Run): void {
  if (run.status === "running" && run.claimToken === undefined) timeOut(draft, run);
  else abandon(draft, run, "Its lease ran out before it ended");
}
