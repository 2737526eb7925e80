import * as z from "zod/mini";
import { duration, iso, text } from "../fields.ts";
import type { Schedule } from "./schedule.ts";
import { firstSlot } from "./slots.ts";
import { parseTime } from "./time.ts";
import { parseZone } from "./zone.ts";

const MIN_INTERVAL_MS = 10;

/** A schedule as callers give it and answers show it. */
export const scheduleSchema = () =>
  z.discriminatedUnion("type", [
    z.strictObject({ type: z.literal("once"), at: text(100, 1) }),
    z.strictObject({
      type: z.literal("interval"),
      everyMs: duration(MIN_INTERVAL_MS),
      anchor: z._default(z.enum(["fixed_rate", "fixed_delay"]), "fixed_rate"),
    }),
    z.strictObject({
      type: z.literal("cron"),
      expression: text(1000, 1),
      timezone: z._default(text(100, 1), "UTC"),
    }),
    z.strictObject({ type: z.literal("dynamic"), minIntervalMs: z._default(duration(MIN_INTERVAL_MS), 60_000) }),
    z.strictObject({ type: z.literal("boot") }),
  ]);

/** Reads a time given to the application. One without an offset is in the schedule's zone, or UTC. */
export function instantOf(time: string, now: number, schedule?: Schedule): number {
  return parseTime(time, { nowMs: now, timezone: () => schedule?.type === "cron" ? schedule.timezone : "UTC" });
}

/** Whether a cron expression is the one that names an event, and no time. */
export function isReboot(expression: string): boolean {
  return expression.trim().toLowerCase() === "@reboot";
}

/** The stored form of a schedule. Refuses one that cannot be read or can never fire. */
export function normalizeSchedule(schedule: Schedule, now: number): Schedule {
  if (schedule.type === "once") return { type: "once", at: iso(instantOf(schedule.at, now)) };
  if (schedule.type !== "cron") return schedule;
  if (isReboot(schedule.expression)) return { type: "boot" };
  const normal = { ...schedule, expression: schedule.expression.trim(), timezone: parseZone(schedule.timezone) };
  firstSlot(normal, now);
  return normal;
}
