import type { Loop } from "../loops/loop.ts";
import { isFailure } from "../runs/run.ts";

/** How a loop is doing, in one word. Stores keep the position in this list. */
export const STANDINGS = ["failing", "running", "scheduled", "paused", "ended"] as const;

export type LoopStanding = typeof STANDINGS[number];

/** A failure needs nobody's attention once someone has paused or stopped the loop. A one-off stops by itself. */
export function standingOf({ status, schedule, failuresInRow, latestRun, open }: Loop): LoopStanding {
  const failed = failuresInRow > 0 || (latestRun !== undefined && isFailure(latestRun.status));
  if (failed && (status === "active" || (status === "stopped" && schedule.type === "once"))) return "failing";
  if (open.running > 0) return "running";
  return status === "active" ? "scheduled" : status === "paused" ? "paused" : "ended";
}
