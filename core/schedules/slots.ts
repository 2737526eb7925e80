import { parseCron } from "./cron.ts";
import type { Schedule } from "./schedule.ts";

/** The wait after each run, for a schedule that counts from the end of the last one. */
export function delayAfterRunMs(schedule: Schedule): number | undefined {
  if (schedule.type === "dynamic") return schedule.minIntervalMs;
  return schedule.type === "interval" && schedule.anchor === "fixed_delay" ? schedule.everyMs : undefined;
}

/** The first slot of a schedule that starts at `fromMs`. No clock brings a boot. */
export function firstSlot(schedule: Schedule, fromMs: number): number {
  if (schedule.type === "boot") return Infinity;
  if (schedule.type === "once") return Date.parse(schedule.at);
  return slotAfter(schedule, fromMs) ?? fromMs + delayAfterRunMs(schedule)!;
}

/** The slot that follows `slotMs`, unless there is none or it depends on when a run ends. */
export function slotAfter(schedule: Schedule, slotMs: number): number | undefined {
  if (schedule.type === "cron") return parseCron(schedule.expression, schedule.timezone).next(slotMs);
  return schedule.type === "interval" && schedule.anchor === "fixed_rate" ? slotMs + schedule.everyMs : undefined;
}

/** A stretch of consecutive slots. */
export interface Slots {
  first: number;
  last: number;
  count: number;
}

/** The slots from `first` up to and including `untilMs`, found without visiting each. */
export function slotsUntil(schedule: Schedule, first: number | undefined, untilMs: number): Slots | undefined {
  if (first === undefined || first > untilMs) return undefined;
  const second = slotAfter(schedule, first);
  if (second === undefined || second > untilMs) return { first, last: first, count: 1 };
  if (schedule.type === "cron") {
    const cron = parseCron(schedule.expression, schedule.timezone);
    return { first, last: cron.previous(untilMs), count: 1 + cron.count(first, untilMs) };
  }
  const steps = Math.floor((untilMs - first) / (second - first));
  return { first, last: first + steps * (second - first), count: steps + 1 };
}

/** The least time between two slots. */
export function shortestGapMs(schedule: Schedule): number {
  if (schedule.type === "once" || schedule.type === "boot") return Infinity;
  if (schedule.type === "cron") return parseCron(schedule.expression, schedule.timezone).shortestGapMs();
  return schedule.type === "interval" ? schedule.everyMs : schedule.minIntervalMs;
}
