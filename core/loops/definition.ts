import * as z from "zod/mini";
import { notifySchema, remindSchema } from "../alerts/target.ts";
import { budgetsSchema, runCapSchema } from "../budgets/budget.ts";
import { invalid, LoopsError, quote } from "../errors.ts";
import { duration, integer, iso, list, text } from "../fields.ts";
import { checkGoal, goalSpecSchema } from "../goals/goal.ts";
import type { Store } from "../ports.ts";
import { formatDuration } from "../schedules/duration.ts";
import type { Schedule } from "../schedules/schedule.ts";
import { shortestGapMs } from "../schedules/slots.ts";
import { labelsSchema } from "./labels.ts";
import { CATCH_UP_POLICIES, type LoopDefinition, OVERLAP_POLICIES } from "./loop.ts";
import { checkTarget, commandLine } from "./target.ts";

/** A time this little in the past is taken as "now", since typing and sending it took a moment. */
const PAST_TOLERANCE_MS = 60_000;

/** The settings that a new loop has unless its creator chooses others. */
export const DEFAULTS = {
  labels: [],
  catchUp: "latest",
  catchUpLimit: 50,
  overlap: "skip",
  maxAttempts: 1,
  retryDelayMs: 60_000,
} satisfies Partial<LoopDefinition>;

/** Any printable text. Control and direction characters could disguise a name on a terminal. */
export const nameSchema = () =>
  z.string().check(
    z.trim(),
    z.minLength(1, "must not be empty"),
    z.maxLength(200),
    z.refine(
      // deno-lint-ignore no-control-regex
      (name) => name.isWellFormed() && !/[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/.test(name),
      "must be printable text on one line",
    ),
  );

/** The settings that always have a value. */
export const settingFields = () => ({
  labels: labelsSchema(),
  catchUp: z.enum(CATCH_UP_POLICIES),
  catchUpLimit: integer(1, 1000),
  overlap: z.enum(OVERLAP_POLICIES),
  maxAttempts: integer(1, 1000),
  retryDelayMs: duration(0),
});

/** The settings that may be absent. */
export const optionalFields = () => ({
  description: text(10_000),
  leaseMs: duration(1000),
  jitterMs: duration(0),
  breaker: z.union([integer(1, 1_000_000), z.literal("off")], 'must be a number of failures from 1, or "off"'),
  expiresAt: text(100, 1),
  expiresAfterRuns: integer(1, 1_000_000_000),
  keep: integer(1, 1_000_000),
  when: commandLine(),
  goal: goalSpecSchema(),
  budgets: budgetsSchema(),
  runCap: runCapSchema(),
  notify: notifySchema(),
  remindEveryMs: remindSchema(),
  runsOn: list(text(64, 1), 32),
  machine: z.object({ id: text(200, 1) }),
});

/** Refuses a one-off time that has passed. */
export function checkNotPast(schedule: Schedule, now: number): void {
  if (schedule.type === "once" && Date.parse(schedule.at) < now - PAST_TOLERANCE_MS) {
    throw invalid(`Cannot schedule a run at ${schedule.at}: that time has passed`);
  }
}

/** Refuses an expiry that would let nothing run. */
export function checkExpiry({ expiresAt, schedule }: LoopDefinition, now: number): void {
  if (expiresAt === undefined) return;
  if (expiresAt <= now) throw invalid(`Cannot expire a loop at ${iso(expiresAt)}: that time has passed`);
  if (schedule.type === "once" && Date.parse(schedule.at) >= expiresAt) {
    throw invalid(`Cannot expire a loop at ${iso(expiresAt)}: its only run is due later, at ${schedule.at}`);
  }
}

/** Refuses settings that do not fit together. */
export function checkDefinition({ target, goal, jitterMs, schedule }: LoopDefinition): void {
  checkTarget(target);
  if (goal) checkGoal(goal);
  if (jitterMs && jitterMs > shortestGapMs(schedule)) {
    throw invalid(
      `Cannot use a jitter of ${formatDuration(jitterMs)}: slots come as little as ` +
        `${formatDuration(shortestGapMs(schedule))} apart, and one would overtake the next`,
    );
  }
}

/** Refuses a name that another unarchived loop has. */
export async function checkNameFree(store: Store, name: string, ownId?: string): Promise<void> {
  const [holder] = await store.loops.named(name);
  if (holder && holder.archivedAt === undefined && holder.id !== ownId) {
    throw new LoopsError("NAME_TAKEN", `Cannot use the name ${quote(name)}: it is taken by loop ${holder.id}`);
  }
}
