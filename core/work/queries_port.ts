import type { Loop } from "../loops/loop.ts";
import type { Run } from "../runs/run.ts";

/** How long a loop whose stored state makes no sense is left alone before the next try. */
export const SET_ASIDE_MS = 60_000;

/** A queue that has a claimable run, and when its first becomes ready. */
export interface QueueHead {
  queue: string;
  /** Below zero, and so always past, if the queue has an untimed run. */
  readyAt: number;
}

/** The little that a worker needs to know about an unfinished run that is assigned to it. */
export interface Assignment {
  id: string;
  /** Given to it as a task. Otherwise it is only kept for it. */
  claimed: boolean;
  mustStop: boolean;
}

/** The scheduler's reads. Each costs in proportion to the work that is due, not to the loops or history stored. */
export interface WorkQueries {
  /** Loops whose `wakeAt` has come, earliest first. Inside `reserving`, passes over those that a rival holds. */
  dueLoops(now: number, limit: number): Promise<Loop[]>;
  nextWakeAt(): Promise<number | undefined>;
  queueHeads(): Promise<QueueHead[]>;
  /** The `limit` longest ready of the untimed runs and of the others, with their loops. Passes over held loops as `dueLoops` does. */
  readyRuns(head: QueueHead, now: number, limit: number): Promise<{ runs: Run[]; loops: Loop[] }>;
  openRuns(loopId: string): Promise<Run[]>;
  firstParked(loopId: string): Promise<Run | undefined>;
  assignments(workerId: string): Promise<Assignment[]>;
  /** Unfinished runs that are assigned to a worker whose id starts so. */
  assignedRuns(workerIdPrefix: string): Promise<Run[]>;
  expiredLeases(now: number, limit: number): Promise<Run[]>;
  /** Stand-ins for the damaged, unfinished runs that no worker can still be running. Of `parents` they know the last. */
  lostRuns(leasesEndedBy: number, limit: number): Promise<Run[]>;
  /** Keeps a loop and its runs out of `dueLoops` and `readyRuns` until then, or until they are next written. */
  postpone(loopId: string, untilMs: number): Promise<void>;
}
