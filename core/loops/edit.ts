import { checkDestinations } from "../alerts/destinations.ts";
import * as z from "zod/mini";
import { wakePutOff } from "../budgets/put_off.ts";
import { capability } from "../capability.ts";
import { invalid } from "../errors.ts";
import { compact, nullable, patched, reference } from "../fields.ts";
import { type GoalSpec, goalSpecSchema } from "../goals/goal.ts";
import type { Context, Store } from "../ports.ts";
import type { Schedule } from "../schedules/schedule.ts";
import { instantOf, normalizeSchedule, scheduleSchema } from "../schedules/schema.ts";
import { delayAfterRunMs } from "../schedules/slots.ts";
import { breakerThreshold } from "../work/breaker.ts";
import { queueOf } from "../work/queue.ts";
import { changeLoop } from "./change.ts";
import {
  checkDefinition,
  checkExpiry,
  checkNameFree,
  checkNotPast,
  nameSchema,
  optionalFields,
  settingFields,
} from "./definition.ts";
import type { LoopDraft } from "./draft.ts";
import { checkNotArchived } from "./find.ts";
import { labelsSchema, normalizeLabels } from "./labels.ts";
import { setStatus } from "./lifecycle.ts";
import { LOOP_STATUSES } from "./loop.ts";
import { restartSchedule, writeOffDueSlots } from "./status.ts";
import { patchTarget, targetPatchSchema } from "./target_patch.ts";
import { vetLoop } from "./vet.ts";
import { loopAnswer } from "./view.ts";

const patchSchema = () =>
  z.partial(z.strictObject({
    name: nameSchema(),
    status: z.enum(LOOP_STATUSES),
    schedule: scheduleSchema(),
    target: targetPatchSchema(),
    ...settingFields(),
    ...nullable(optionalFields()),
    goal: z.nullable(z.partial(z.strictObject(nullable(goalSpecSchema().shape)))),
    preflight: z.boolean(),
  }));

type Patch = z.output<ReturnType<typeof patchSchema>>;

/** Gives a loop another schedule, from now. */
export function reschedule(draft: LoopDraft, schedule: Schedule): void {
  const { loop } = draft;
  // The same schedule again must not shift the cadence.
  if (JSON.stringify(schedule) === JSON.stringify(loop.schedule)) return;
  checkNotPast(schedule, draft.now);
  const ranItsCourse = loop.status === "stopped" && loop.schedule.type === "once" && loop.lastSlotAt !== undefined;
  writeOffDueSlots(draft, "the schedule was changed");
  loop.schedule = schedule;
  if (ranItsCourse) loop.status = "active";
  const waitsForRun = delayAfterRunMs(schedule) !== undefined && loop.open.slots > 0;
  if (loop.status === "stopped" || loop.status === "expired" || waitsForRun) loop.nextRunAt = undefined;
  else restartSchedule(draft);
}

/** Brings the breaker and the queued runs in line with changed settings. */
export function followSettings(draft: LoopDraft): void {
  const { loop } = draft;
  if (loop.failuresInRow < breakerThreshold(loop)) loop.tripped = undefined;
  for (const run of draft.openRuns()) {
    const queue = queueOf(loop, run.workerId);
    if (run.status === "queued" && run.queue !== queue) draft.update(run, { queue });
  }
  const ledger = draft.shared.ledgerIfRead;
  if (ledger) wakePutOff(draft, ledger);
}

/** Merged here, because a client sees a goal only without its secrets. */
function patchGoal(goal: GoalSpec | undefined, patch: NonNullable<Patch["goal"]>): GoalSpec {
  const { objective, ...rest } = patched<Partial<GoalSpec>>(goal ?? {}, patch);
  if (objective === undefined) throw invalid("Cannot use a goal without an objective");
  return { objective, ...rest };
}

/** Returns what the editor should be told. */
async function applyPatch(context: Context, store: Store, draft: LoopDraft, patch: Patch) {
  const { status, schedule, target, goal, expiresAt, preflight = false, ...settings } = patch;
  const { loop, now } = draft;
  checkNotArchived(loop);
  if (schedule) reschedule(draft, normalizeSchedule(schedule, now));
  for (const [key, value] of Object.entries(settings)) {
    if (value !== undefined) Object.assign(loop, { [key]: value ?? undefined });
  }
  loop.labels = normalizeLabels(loop.labels);
  loop.runsOn &&= normalizeLabels(loop.runsOn);
  if (expiresAt !== undefined) {
    loop.expiresAt = expiresAt === null ? undefined : instantOf(expiresAt, now, loop.schedule);
  }
  if (expiresAt || (schedule && loop.status !== "expired")) checkExpiry(loop, now);
  if (target) loop.target = await patchTarget(loop.target, target);
  if (goal !== undefined) loop.goal = goal ? patchGoal(loop.goal, goal) : undefined;
  checkDefinition(loop);
  checkDestinations(context, settings.notify ?? []);
  const needsVetting = target || preflight || goal !== undefined || settings.budgets || settings.runCap;
  const notes = needsVetting ? await vetLoop(context, store, loop, { preflight }) : undefined;
  if (settings.name) await checkNameFree(store, loop.name, loop.id);
  followSettings(draft);
  if (status) setStatus(draft, status);
  return notes;
}

async function edit(context: Context, id: string, patch: (draft: LoopDraft) => Patch) {
  let notes: string[] | undefined;
  const { loop } = await changeLoop(context, id, async (draft, store) => {
    notes = await applyPatch(context, store, draft, patch(draft));
  });
  return compact({ loop, notes });
}

export const updateLoop = capability({
  summary: "Change a loop, keeping its id and history; null clears a field and an absent one is kept",
  access: "write",
  route: "PATCH /v1/loops/{id}",
  input: () => z.extend(patchSchema(), { id: reference() }),
  output: () => z.extend(loopAnswer(), { notes: z.optional(z.array(z.string())) }),
  handler: (context, { id, ...patch }) => edit(context, id, () => patch),
});

export const renameLoop = capability({
  summary: "Rename a loop",
  access: "write",
  route: "POST /v1/loops/{id}/rename",
  input: () => z.strictObject({ id: reference(), name: nameSchema() }),
  output: loopAnswer,
  handler: (context, { id, name }) => edit(context, id, () => ({ name })),
});

export const labelLoop = capability({
  summary: "Set, add, remove or clear a loop's labels",
  access: "write",
  route: "POST /v1/loops/{id}/labels",
  input: () =>
    z.strictObject({
      id: reference(),
      mode: z.enum(["set", "add", "remove", "clear"]),
      labels: z._default(labelsSchema(), []),
    }),
  output: loopAnswer,
  handler: (context, { id, mode, labels }) =>
    edit(context, id, ({ loop }) => {
      const given = normalizeLabels(labels);
      const remaining = loop.labels.filter((label) => !given.includes(label));
      return { labels: { set: given, add: [...loop.labels, ...given], remove: remaining, clear: [] }[mode] };
    }),
});
