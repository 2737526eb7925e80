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
import { type Loop, type LoopDefinition, noHistory } from "./loop.ts";
import { targetSchema } from "./target.ts";
import { vetLoop } from "./vet.ts";
import { loopAnswer, loopView } from "./view.ts";

/** A whole loop as callers give it. */
export const definitionSchema = () =>
  z.strictObject({
    name: nameSchema(),
    schedule: scheduleSchema(),
    target: targetSchema(),
    ...z.partial(z.object({ ...settingFields(), ...optionalFields() })).shape,
  });

/** A definition as it is stored, with its defaults. */
export function normalizeDefinition(input: z.output<ReturnType<typeof definitionSchema>>, now: number): LoopDefinition {
  const schedule = normalizeSchedule(input.schedule, now);
  return {
    ...DEFAULTS,
    ...compact(input),
    schedule,
    labels: normalizeLabels(input.labels ?? []),
    runsOn: input.runsOn && normalizeLabels(input.runsOn),
    expiresAt: input.expiresAt === undefined ? undefined : instantOf(input.expiresAt, now, schedule),
  };
}

/** Builds an active loop, or refuses its definition. */
export function newLoop(input: z.output<ReturnType<typeof definitionSchema>>, now: number): Loop {
  const definition = normalizeDefinition(input, now);
  const { schedule } = definition;
  const loop: Loop = {
    id: newId(now),
    version: 1,
    ...definition,
    status: "active",
    nextRunAt: schedule.type === "boot" ? undefined : firstSlot(schedule, now),
    ...noHistory(),
    createdAt: now,
    updatedAt: now,
  };
  checkNotPast(schedule, now);
  checkExpiry(loop, now);
  checkDefinition(loop);
  return loop;
}

export const createLoop = capability({
  summary: 'Create a loop; "notes" say what its agents may do and how its budgets hold',
  access: "write",
  route: "POST /v1/loops",
  creates: true,
  input: () => z.extend(definitionSchema(), { preflight: z.optional(z.boolean()) }),
  output: () => z.extend(loopAnswer(), { notes: z.optional(z.array(z.string())) }),
  handler: (context, { preflight = false, ...definition }) =>
    decide(context, async (store, now) => {
      const loop = newLoop(definition, now);
      const notes = await vetLoop(context, store, loop, { preflight });
      await checkNameFree(store, loop.name);
      return { changes: [put("loops", loop)], answer: compact({ loop: loopView(loop), notes }) };
    }),
});
