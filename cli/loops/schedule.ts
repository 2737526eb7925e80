import { localZone } from "../../adapters/process/zone.ts";
import { iso } from "../../core/fields.ts";
import { parseDuration } from "../../core/schedules/duration.ts";
import type { Schedule } from "../../core/schedules/schedule.ts";
import { isReboot } from "../../core/schedules/schema.ts";
import { parseTime } from "../../core/schedules/time.ts";
import { parseZone } from "../../core/schedules/zone.ts";
import { atMostOne, option, type Reader, type Scalar, usage } from "../values.ts";
import type { SCHEDULE_FLAGS } from "./flags.ts";

const DEFAULT_MIN_INTERVAL_MS = 60_000;

/** The schedule flags, by name in camelCase. */
export type ScheduleOptions = { [K in keyof typeof SCHEDULE_FLAGS | "fixedRate"]?: Scalar };

/** The zone that was given, else that of the schedule being changed, else this machine's. */
export function zoneOf(options: ScheduleOptions, current?: Schedule): string {
  return option(options, "tz", parseZone) ??
    (current?.type === "cron" ? current.timezone : localZone());
}

/** Reads a time in the zone that the options imply, as an ISO instant. */
export function timeReader(options: ScheduleOptions, current?: Schedule): Reader<string> {
  return (text) => iso(parseTime(text, { nowMs: Date.now(), timezone: () => zoneOf(options, current) }));
}

/** The schedule that the options describe, taking what they leave out from `current`. Unset if they change none. */
export function scheduleOf(options: ScheduleOptions, current?: Schedule): Schedule | undefined {
  const chosen = atMostOne(options, "at", "every", "cron", "dynamic");
  const type = chosen
    ? ({ at: "once", every: "interval", cron: "cron", dynamic: "dynamic" } as const)[chosen]
    : current?.type;
  const pace = atMostOne(options, "fixedDelay", "fixedRate");
  const zone = option(options, "tz", parseZone);
  const minIntervalMs = option(options, "minInterval", parseDuration);
  if (pace && type !== "interval") throw usage("Cannot use a fixed delay or rate without --every");
  if (minIntervalMs !== undefined && type !== "dynamic") throw usage("Cannot use --min-interval without --dynamic");
  if (!chosen && !pace && minIntervalMs === undefined && !(zone && type === "cron")) return undefined;

  const kept: Partial<Record<string, Scalar>> = current?.type === type ? { ...current } : {};
  switch (type!) {
    case "once":
      return { type: "once", at: option(options, "at", timeReader(options, current))! };
    case "interval":
      return {
        type: "interval",
        everyMs: option(options, "every", parseDuration) ?? Number(kept.everyMs),
        anchor: (pace ? pace === "fixedDelay" : kept.anchor === "fixed_delay") ? "fixed_delay" : "fixed_rate",
      };
    case "cron":
      if (isReboot(String(options.cron))) return { type: "boot" };
      return { type: "cron", expression: String(options.cron ?? kept.expression), timezone: zoneOf(options, current) };
    case "boot":
      return { type: "boot" };
    case "dynamic":
      return { type: "dynamic", minIntervalMs: minIntervalMs ?? Number(kept.minIntervalMs ?? DEFAULT_MIN_INTERVAL_MS) };
  }
}

/** Like `scheduleOf`, where there is no schedule yet. */
export function requiredSchedule(options: ScheduleOptions): Schedule {
  const schedule = scheduleOf(options);
  if (!schedule) throw usage("Missing a schedule: give one of --at, --every, --cron or --dynamic");
  return schedule;
}
