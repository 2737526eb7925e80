import type { InputOf } from "../../core/capabilities.ts";
import { compact, patched } from "../../core/fields.ts";
import { CATCH_UP_POLICIES, OVERLAP_POLICIES } from "../../core/loops/loop.ts";
import type { LoopView } from "../../core/loops/view.ts";
import { parseDuration } from "../../core/schedules/duration.ts";
import type { Schedule } from "../../core/schedules/schedule.ts";
import { alertSettingsOf } from "../alerts/options.ts";
import { limitsOf, readPrice, readTokens } from "../budgets/amounts.ts";
import { commaList, oneOf, option, orNone, type Reader, usage, wholeNumber } from "../values.ts";
import { itemsOf, type LoopOptions, type Origin } from "./options.ts";
import { requiredSchedule, scheduleOf, timeReader } from "./schedule.ts";
import { type Kind, kindOf, targetOf } from "./target.ts";

export { type LoopOptions, type Origin, originOf } from "./options.ts";

/** The field that each kind of target cannot do without, and how to ask for it. */
const ESSENTIALS = {
  command: ["command", 'Missing the command to run: give --cmd "COMMAND"'],
  agent: ["provider", "Missing the agent to run: give --provider, such as claude or codex"],
  workflow: ["workflowId", "Missing the workflow to run: give --workflow NAME"],
} as const;

const breaker: Reader<number | "off"> = (text) => /^(off|false)$/i.test(text.trim()) ? "off" : wholeNumber(1)(text);
const labelsOf = (value: LoopOptions["label"]) => itemsOf(commaList(value));

function goalOf(options: LoopOptions, hasGoal: boolean) {
  const objective = option(options, "goal", orNone(String));
  const settings = compact({
    check: option(options, "goalCheck", orNone(String)),
    model: option(options, "goalModel", orNone(String)),
    price: option(options, "goalPrice", orNone(readPrice)),
    tokenBudget: option(options, "goalBudget", orNone(readTokens)),
    maxTurns: option(options, "goalMaxTurns", orNone(wholeNumber(1))),
  });
  if (Object.keys(settings).length === 0) return typeof objective === "string" ? { objective } : objective;
  if (objective === null || (objective === undefined && !hasGoal)) {
    throw usage('Cannot set up a goal without its objective: give --goal "OBJECTIVE"');
  }
  return compact({ objective, ...settings });
}

function settingsOf(options: LoopOptions, current?: Schedule) {
  const labels = labelsOf(options.label);
  return compact({
    description: option(options, "description", orNone(String)),
    labels: labels === null ? [] : labels,
    catchUp: option(options, "catchUp", oneOf(CATCH_UP_POLICIES)),
    catchUpLimit: option(options, "catchUpLimit", wholeNumber(1)),
    overlap: option(options, "overlap", oneOf(OVERLAP_POLICIES)),
    maxAttempts: option(options, "attempts", wholeNumber(1)),
    retryDelayMs: option(options, "retryDelay", parseDuration),
    leaseMs: option(options, "lease", orNone(parseDuration)),
    jitterMs: option(options, "jitter", orNone(parseDuration)),
    expiresAt: option(options, "expiresAt", orNone(timeReader(options, current))),
    expiresAfterRuns: option(options, "expiresAfterRuns", orNone(wholeNumber(1))),
    breaker: option(options, "breaker", orNone(breaker)),
    keep: option(options, "keep", orNone(wholeNumber(1))),
    when: option(options, "when", orNone(String)),
    runsOn: labelsOf(options.runsOn),
    machine: option(options, "machine", orNone((id) => ({ id }))),
    ...limitsOf(options),
    ...alertSettingsOf(options),
  });
}

/** The definition of a new loop. Unless `kind` says, `provider` makes it an agent's and `workflow` a workflow's. */
export function definitionOf(
  name: string,
  options: LoopOptions,
  origin?: Origin,
  kind: Kind = kindOf(options),
): InputOf<"createLoop"> {
  const schedule = requiredSchedule(options);
  const { timeoutMs, ...given } = targetOf(options, kind, origin);
  const [essential, missing] = ESSENTIALS[kind];
  if (given[essential] === undefined) throw usage(missing);
  const defaults = compact({
    type: kind,
    shell: kind === "command" || undefined,
    ...!given.likeCron && { cwd: origin?.cwd, path: origin?.path },
  });
  const target = { ...patched<object>(defaults, given), ...compact({ timeoutMs }) };
  const goal = goalOf(options, false);
  return patched<InputOf<"createLoop">>(
    { name, schedule, target: target as never },
    { ...settingsOf(options), goal: goal && patched<object>({}, goal) as never },
  );
}

/** The changes to a loop that the options ask for, and no others. */
export function patchOf(
  options: LoopOptions,
  current: Pick<LoopView, "schedule" | "target" | "goal">,
  origin?: Origin,
): Omit<InputOf<"updateLoop">, "id"> {
  const schedule = scheduleOf(options, current.schedule);
  if (options.tz !== undefined && !schedule && options.expiresAt === undefined) {
    throw usage("Cannot use --tz alone: only a cron schedule has a zone");
  }
  const target = targetOf(options, current.target.type, origin, current.target);
  return compact({
    schedule,
    target: Object.keys(target).length > 0 ? target : undefined,
    goal: goalOf(options, current.goal !== undefined),
    ...settingsOf(options, current.schedule),
  });
}
