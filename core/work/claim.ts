import { iso } from "../fields.ts";
import { randomHex } from "../ids.ts";
import type { LoopDraft } from "../loops/draft.ts";
import { isTurnTaken, startOf } from "../loops/loop.ts";
import type { Lane } from "../loops/target.ts";
import { closeRun } from "../runs/close.ts";
import type { Outcome, Run } from "../runs/run.ts";
import { passBreaker } from "./breaker.ts";
import { leaseMsOf } from "./lease.ts";
import type { Reach } from "./queue.ts";
import { LATE_MS } from "./skip.ts";

/** A worker that asks for work. */
export interface Claimant extends Reach {
  /** How runs name it to people. */
  name: string;
  free: Record<Lane, number>;
}

/** The last checks before a scheduled run starts. They come now, because it may have waited since its slot. */
function refusal({ loop, now }: LoopDraft, run: Run): Outcome | undefined {
  if (run.trigger === "manual") return undefined;
  if ((loop.expiresAt ?? Infinity) <= now) return { status: "cancelled", error: "Not started before the loop expired" };
  if (loop.catchUp === "none" && run.attempt === 1 && now - startOf(loop, run.scheduledFor) > LATE_MS) {
    return { status: "skipped", reason: "missed", error: "Over a minute late, and catch-up is none" };
  }
  if (!passBreaker(loop, now)) {
    const error = `The circuit breaker is open after ${loop.failuresInRow} failures in a row; ` +
      `the next probe is at or after ${iso(loop.tripped?.probeAt)}`;
    return { status: "skipped", reason: "breaker", error };
  }
  return undefined;
}

/** Starts a ready run, parks it behind another of its loop, or ends it unrun. True if it starts. */
export function claim(draft: LoopDraft, run: Run, claimant: Claimant): boolean {
  const { loop, now } = draft;
  if ((loop.overlap !== "allow" || run.inTurn) && isTurnTaken(loop)) {
    draft.update(run, { waits: "parked", leaseExpiresAt: undefined });
    return false;
  }
  const outcome = refusal(draft, run);
  if (outcome) {
    closeRun(draft, run, outcome);
    return false;
  }
  const leaseMs = leaseMsOf(loop);
  draft.update(run, {
    status: "running",
    queue: undefined,
    readyAt: undefined,
    startedAt: now,
    workerId: claimant.workerId,
    claimedBy: claimant.name,
    claimToken: randomHex() + randomHex(),
    leaseMs,
    leaseExpiresAt: now + leaseMs,
  });
  return true;
}
