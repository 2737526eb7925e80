import { sessionContract } from "../agents/target.ts";
import { admit } from "../budgets/admit.ts";
import { BACKSTOP_MS, readySince } from "../budgets/line.ts";
import { iso } from "../fields.ts";
import { randomHex } from "../ids.ts";
import type { LoopDraft } from "../loops/draft.ts";
import { isTurnTaken, startOf } from "../loops/loop.ts";
import type { Lane } from "../loops/target.ts";
import type { Outcome, Run } from "../runs/run.ts";
import { passBreaker } from "./breaker.ts";
import { isTask, jobOf } from "./job.ts";
import { leaseMsOf } from "./lease.ts";
import { announceStart, begin, finish } from "./parts.ts";
import type { Reach } from "./queue.ts";
import { LATE_MS } from "./skip.ts";

/** A worker that asks for work. */
export interface Claimant extends Reach {
  /** How runs name it to people. */
  name: string;
  free: Record<Lane, number>;
  /** One of several machines, so that a workflow which begins on it stays on it. */
  isRunner?: boolean;
}

/** The last checks before a scheduled run starts. They come now, because it may have waited since its slot. */
function refusal({ loop, now }: LoopDraft, run: Run): Outcome | undefined {
  if (run.trigger === "manual" || run.parents) return undefined;
  if ((loop.expiresAt ?? Infinity) <= now) return { status: "cancelled", error: "Not started before the loop expired" };
  if (loop.catchUp === "none" && run.attempt === 1 && now - startOf(loop, run.scheduledFor) > LATE_MS) {
    return { status: "skipped", reason: run.delayedBy ?? "missed", error: "Over a minute late, and catch-up is none" };
  }
  if (!run.delayedBy && !passBreaker(loop, now)) {
    const error = `The circuit breaker is open after ${loop.failuresInRow} failures in a row; ` +
      `the next probe is at or after ${iso(loop.tripped?.probeAt)}`;
    return { status: "skipped", reason: "breaker", error };
  }
  return undefined;
}

/** Hands a ready run to a worker, or begins its parts, or has it wait, or ends it unrun. True if it is now a task. */
export function claim(draft: LoopDraft, run: Run, claimant: Claimant): boolean {
  const { loop, now } = draft;
  if (!run.parents && (loop.overlap !== "allow" || run.inTurn) && isTurnTaken(loop)) {
    draft.update(run, { waits: "parked", leaseExpiresAt: undefined });
    return false;
  }
  const job = jobOf(loop, run);
  const { target } = job;
  const outcome = refusal(draft, run);
  const isPaid = isTask(job) && (target.type === "agent" || target.type === "model");
  const admission = outcome ? { refusal: outcome } : isPaid ? admit(draft, run, target) : undefined;
  if (admission === "wait") {
    draft.update(run, {
      readyAt: now + BACKSTOP_MS,
      delayedBy: "budget",
      delayedSince: readySince(run),
      leaseExpiresAt: undefined,
    });
    return false;
  }
  if (admission && "refusal" in admission) {
    finish(draft, run, admission.refusal);
    return false;
  }
  if (!isTask(job)) {
    draft.update(run, { claimedBy: claimant.name, machineId: claimant.isRunner ? claimant.machineId : undefined });
    begin(draft, run, job);
    return false;
  }
  const contract = target.type === "agent" ? sessionContract(target) : undefined;
  const leaseMs = leaseMsOf(loop, target);
  draft.update(run, {
    status: "running",
    queue: undefined,
    readyAt: undefined,
    startedAt: now,
    workerId: claimant.workerId,
    claimedBy: claimant.name,
    machineId: run.parents && claimant.isRunner ? claimant.machineId : undefined,
    claimToken: randomHex() + randomHex(),
    leaseMs,
    leaseExpiresAt: now + leaseMs,
    delayedBy: undefined,
    delayedSince: undefined,
    billing: admission?.billing,
    agent: contract && { contract: { ...contract } },
  });
  announceStart(draft, run);
  return true;
}
