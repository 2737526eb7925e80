import { parseCronFields } from "./cron-fields.ts";
import { formatDuration } from "./duration.ts";
import type { Schedule } from "./schedule.ts";

/** A schedule in words, to go inside a sentence: "every 5m", "at 02:30, only on Monday (Europe/Berlin)". */
export async function describeSchedule(schedule: Schedule): Promise<string> {
  switch (schedule.type) {
    case "once":
      return "once";
    case "boot":
      return "when the machine starts";
    case "interval": {
      const every = formatDuration(schedule.everyMs);
      return schedule.anchor === "fixed_rate" ? `every ${every}` : `${every} after each run ends`;
    }
    case "dynamic":
      return `dynamic, at least ${formatDuration(schedule.minIntervalMs)} apart`;
    case "cron":
      return `${await describeCron(schedule.expression)} (${schedule.timezone})`;
  }
}

async function describeCron(expression: string): Promise<string> {
  const { default: cronstrue } = await import("cronstrue");
  const { normalized, seconds, minutes, hours, weekdays, eitherDay } = parseCronFields(expression);
  const [second = "", minute = "", hour = "", day, month, weekday = ""] = normalized;
  const fields = [
    spellOutUnevenStep(second, seconds, 60),
    spellOutUnevenStep(minute, minutes, 60),
    spellOutUnevenStep(hour, hours, 24),
    day,
    month,
    // cronstrue joins a list of weekdays to the days of the month with ", and on", which is wrong where either will do.
    eitherDay || weekday.includes("/") ? weekdays.join(",") : weekday,
  ];
  const words = cronstrue.toString(fields.join(" "), { use24HourTimeFormat: true, logicalAndDayFields: !eitherDay });
  return words.charAt(0).toLowerCase() + words.slice(1).replace(", and on ", ", or on ");
}

/** A step of 45 minutes fires at :00 and :45, so "every 45 minutes" would mislead. */
function spellOutUnevenStep(field: string, values: number[], cycle: number): string {
  const step = /^\*\/(\d+)$/.exec(field)?.[1];
  return step !== undefined && cycle % Number(step) !== 0 ? values.join(",") : field;
}
