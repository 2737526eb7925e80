import type { Context } from "../../core/ports.ts";
import { previewSchedule } from "../../core/schedules/capabilities.ts";
import { describeSchedule } from "../../core/schedules/describe.ts";
import { validate } from "../../core/validate.ts";
import type { Answer, Call } from "../command.ts";
import { relative } from "../terminal/format.ts";
import { table } from "../terminal/layout.ts";
import { option, wholeNumber } from "../values.ts";
import { requiredSchedule, type ScheduleOptions, timeReader, zoneOf } from "./schedule.ts";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

function reading(slot: string, zone: string): string {
  const time = Temporal.Instant.from(slot).toZonedDateTimeISO(zone);
  return `${WEEKDAYS[time.dayOfWeek - 1]} ${time.toPlainDate()} ${
    time.toPlainTime().toString().slice(0, 8)
  } ${time.offset}`;
}

/** `loops schedule preview`. It needs only a clock, so it opens no store and calls no server. */
export async function preview({ input }: Call<ScheduleOptions & { from?: string; count?: string }>): Promise<Answer> {
  const schedule = requiredSchedule(input);
  const request = await validate(previewSchedule.input(), {
    schedule,
    from: option(input, "from", timeReader(input)),
    count: option(input, "count", wholeNumber(1)),
  });
  const { slots } = await previewSchedule.handler({ clock: { now: Date.now } } as Context, request);
  return {
    json: slots,
    text: async () => [
      `Schedule: ${await describeSchedule(schedule)}`,
      ...table(slots, [
        { title: "TIME", cell: (slot) => reading(slot, zoneOf(input)) },
        { title: "FROM NOW", cell: (slot) => relative(slot) },
      ]),
    ],
  };
}
