import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { integer, iso, text } from "../fields.ts";
import { instantOf, normalizeSchedule, scheduleSchema } from "./schema.ts";
import { firstSlot } from "./slots.ts";

const LAST_INSTANT_MS = Date.UTC(9999, 11, 31);

export const previewSchedule = capability({
  summary: "List the next slots of a schedule, taking runs to last no time",
  access: "read",
  route: "POST /v1/schedules/preview",
  input: () =>
    z.strictObject({
      schedule: scheduleSchema(),
      from: z.optional(text(100, 1)),
      count: z._default(integer(1, 10_000), 5),
    }),
  output: () => z.object({ slots: z.array(z.string()) }),
  handler({ clock }, input) {
    const now = clock.now();
    const schedule = normalizeSchedule(input.schedule, now);
    const slots: string[] = [];
    let after = input.from === undefined ? now : instantOf(input.from, now, schedule);
    while (slots.length < input.count) {
      const slot = firstSlot(schedule, after);
      if (slot <= after || slot > LAST_INSTANT_MS) break;
      slots.push(iso(after = slot));
    }
    return Promise.resolve({ slots });
  },
});
