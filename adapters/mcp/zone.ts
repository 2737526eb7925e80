import * as z from "zod/mini";
import { scheduleSchema } from "../../core/schedules/schema.ts";
import { localZone } from "../process/zone.ts";

/** A schedule whose cron expression is in this machine's zone unless it names one, as on the command line. */
export function scheduleField() {
  const [once, interval, cron, ...others] = scheduleSchema().def.options;
  // Unlike a default, this leaves the zone out of the tool list, and is looked up only when it is needed.
  const timezone = z.pipe(z.optional(cron.shape.timezone.def.innerType), z.transform((zone) => zone ?? localZone()));
  return z.discriminatedUnion("type", [once, interval, z.extend(cron, { timezone }), ...others]);
}
