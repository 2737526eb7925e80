import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { decide } from "../decide.ts";
import { compact } from "../fields.ts";
import { newId } from "../ids.ts";
import { put } from "../records.ts";
import { instantOf, normalizeSchedule, scheduleSchema } from "../schedules/schema.ts";
import { firstSlot } from "../schedules/slots.ts";
import {
  checkDefinition,
  checkExpiry,
  checkNameFree,
  checkNotPast,
  DEFAULTS,
  nameSchema,
  optionalFields,
  settingFields,
} from "./definition.ts";
import { normalizeLabels } from "./labels.ts";
import type { Loop } from "./loop.ts";
import { targetSchema } from "./target.ts";
import { loopAnswer, loopView } from "./view.ts";

/** A whole loop as callers give it. */
export const definitionSchema = () =>
  z.strictObject({
    name: nameSchema(),
    schedule: scheduleSchema(),
    target: targetSchema(),
    ...z.partial(z.object({ ...settingFields(), ...optionalFields() })).shape,
  });

/** Builds an active loop, or refuses its definition. */
export function newLoop(input: z.output<ReturnType<typeof definitionSchema>>, now: number): Loop {
  const schedule = normalizeSchedule(input.schedule, now);
  const loop: Loop = {
    id: newId(now),
    version: 1,
    ...DEFAULTS,
    ...compact(input),
    schedule,
    labels: normalizeLabels(input.labels ?? []),
    runsOn: input.runsOn && normalizeLabels(input.runsOn),
    expiresAt: input.expiresAt === undefined ? undefined : instantOf(input.expiresAt, now, schedule),
    status: "active",
    nextRunAt: firstSlot(schedule, now),
    open: { running: 0, inTurn: 0, ready: 0, parked: 0, held: 0, slots: 0 },
    failuresInRow: 0,
    successesInRow: 0,
    createdAt: now,
    updatedAt: now,
  };
  checkNotPast(schedule, now);
  checkExpiry(loop, now);
  checkDefinition(loop);
  return loop;
}

export const createLoop = capability({
  summary: "Create a loop",
  access: "write",
  route: "POST /v1/loops",
  creates: true,
  input: () => z.extend(definitionSchema(), { preflight: z.optional(z.boolean()) }),
  output: loopAnswer,
  handler: (context, { preflight = false, ...definition }) =>
    decide(context, async (store, now) => {
      const loop = newLoop(definition, now);
      await context.host?.checkTarget(loop.target, { program: preflight });
      await checkNameFree(store, loop.name);
      return { changes: [put("loops", loop)], answer: { loop: loopView(loop) } };
    }),
});
