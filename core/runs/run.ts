import type { Versioned } from "../records.ts";

export const RUN_STATUSES = [
  "queued",
  "running",
  "succeeded",
  "failed",
  "timed_out",
  "abandoned",
  "skipped",
  "cancelled",
] as const;

/** Why a due slot did not run. */
export const SKIP_REASONS = ["overlap", "missed", "breaker", "condition", "budget", "quota", "deferred"] as const;

export type RunStatus = typeof RUN_STATUSES[number];
export type SkipReason = typeof SKIP_REASONS[number];

/** One attempt, or the record of a stretch of skipped slots. Once finished it never changes. */
export interface Run extends Versioned {
  loopId: string;
  loopName: string;
  trigger: "schedule" | "manual";
  scheduledFor: number;
  attempt: number;
  status: RunStatus;
  reason?: SkipReason;
  /** Set when the record covers more than one slot; `scheduledFor` is then the first. */
  stretch?: { slots: number; lastSlotAt: number };
  /** While queued: which workers may claim it, from when, and what else it waits for. */
  queue?: string;
  readyAt?: number;
  waits?: "parked" | "held";
  /** Takes its turn even where the loop allows overlap. */
  inTurn?: boolean;
  /** Someone waits for this very attempt, so it is not retried. */
  attended?: boolean;
  /** The worker that holds it or, while it is queued, the only one that may. */
  workerId?: string;
  claimedBy?: string;
  claimToken?: string;
  leaseMs?: number;
  leaseExpiresAt?: number;
  /** Why its worker must stop it. */
  stopCause?: string;
  pid?: number;
  processStartTime?: string;
  startedAt?: number;
  finishedAt?: number;
  durationMs?: number;
  exitCode?: number;
  error?: string;
  /** Where the stored output ends, and how much each stream wrote. */
  outputEnd?: number;
  stdoutBytes?: number;
  stderrBytes?: number;
  createdAt: number;
  updatedAt: number;
}

/** How a run ended. */
export type Outcome = Pick<Run, "status" | "reason" | "error" | "exitCode" | "finishedAt" | "durationMs">;

/** A result that arrived after its run had been recovered. Its id is the run's. */
export interface LateResult extends Versioned {
  outcome: Outcome;
  createdAt: number;
}

/** Whether a run is still queued or running. */
export function isOpen(run: { status: RunStatus }): boolean {
  return run.status === "queued" || run.status === "running";
}

/** Whether a status counts toward retries and the breaker. */
export function isFailure(status: RunStatus): boolean {
  return status === "failed" || status === "timed_out" || status === "abandoned";
}
