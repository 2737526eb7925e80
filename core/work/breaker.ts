import type { Loop } from "../loops/loop.ts";
import { shortestGapMs } from "../schedules/slots.ts";

/** Agents cost money each time they fail. A command has no breaker unless asked: a failing check must keep running. */
const AGENT_THRESHOLD = 5;
const MIN_COOL_DOWN_MS = 60_000;
const MAX_COOL_DOWN_MS = 6 * 3_600_000;

/** The failures in a row that open the loop's breaker. */
export function breakerThreshold({ breaker, paid }: Loop): number {
  if (breaker === undefined) return paid ? AGENT_THRESHOLD : Infinity;
  return breaker === "off" ? Infinity : breaker;
}

/** Scales with the schedule, or a daily loop's every slot would count as a probe. */
function coolDownMs(loop: Loop, trips: number): number {
  const gapMs = loop.schedule.type === "once" || loop.schedule.type === "boot" ? 0 : shortestGapMs(loop.schedule);
  return Math.min(Math.max(MIN_COOL_DOWN_MS, 1.5 * gapMs) * 2 ** (trips - 1), Math.max(MAX_COOL_DOWN_MS, 7.5 * gapMs));
}

/** Counts a slot whose last attempt failed, and opens the breaker, or opens it for longer. */
export function countFailure(loop: Loop, startedAt: number, now: number): void {
  loop.successesInRow = 0;
  if (++loop.failuresInRow < breakerThreshold(loop)) return;
  // Only a probe tells anything new: a run that was under way when it opened does not.
  if (loop.tripped && startedAt <= loop.tripped.at) return;
  const trips = (loop.tripped?.trips ?? 0) + 1;
  loop.tripped = { trips, at: now, probeAt: now + Math.round(coolDownMs(loop, trips)) };
}

/** Whether the breaker lets a run start. Past the cool-down it lets one probe through and shuts again. */
export function passBreaker(loop: Loop, now: number): boolean {
  const { tripped } = loop;
  if (!tripped) return true;
  if (now < tripped.probeAt || loop.open.running > 0) return false;
  loop.tripped = { ...tripped, probeAt: now + Math.round(coolDownMs(loop, tripped.trips)) };
  return true;
}
