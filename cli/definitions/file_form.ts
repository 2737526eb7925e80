import type { LoopItem } from "../../core/definitions/loop_definition.ts";
import { compact } from "../../core/fields.ts";
import type { GoalSpec } from "../../core/goals/goal.ts";
import { DEFAULTS } from "../../core/loops/definition.ts";
import { type AgentTarget, type CommandTarget, targetSchema, type WorkflowTarget } from "../../core/loops/target.ts";
import { formatDuration } from "../../core/schedules/duration.ts";
import type { Schedule } from "../../core/schedules/schedule.ts";
import type { WorkflowDefinition } from "../../core/workflows/workflow.ts";
import type { LoopKey } from "./schema.ts";

type Fields = Record<string, unknown>;
type AnyOf<T> = {
  [K in T extends unknown ? keyof T : never]?: T extends unknown ? K extends keyof T ? T[K] : never : never;
};

/** A loop with the fields of every kind of schedule and target in reach. */
type Loop = Omit<LoopItem, "schedule" | "target"> & {
  schedule: AnyOf<Schedule>;
  target: AnyOf<CommandTarget | AgentTarget | WorkflowTarget>;
};

const span = (ms: number | undefined) => ms === undefined ? undefined : formatDuration(ms);
const unless = <T>(usual: T, value: T) => value === usual ? undefined : value;
const some = <T>(items: T[] | undefined) => items?.length ? items : undefined;
const price = (of: GoalSpec["price"]) => of && `${of.inputUsdPerMillion}/${of.outputUsdPerMillion}`;
const amount = (unit: string, limit: number) => unit === "usd" ? `${limit}usd` : `${limit}-tokens`;

const DEFAULT_TIMEOUT_MS = {
  command: targetSchema().parse({ type: "command", command: "x" }).timeoutMs,
  agent: targetSchema().parse({ type: "agent", provider: "claude" }).timeoutMs,
  workflow: undefined,
};

/** How each key is written, in a file's order. A new flag does not compile until it has its line here. */
const WRITERS: Record<LoopKey, (loop: Loop) => unknown> = {
  name: ({ name }) => name,
  description: ({ description }) => description,
  paused: ({ paused }) => paused,
  at: ({ schedule }) => schedule.at,
  every: ({ schedule }) => span(schedule.everyMs),
  fixedDelay: ({ schedule }) => schedule.anchor === "fixed_delay" || undefined,
  cron: ({ schedule }) => schedule.type === "boot" ? "@reboot" : schedule.expression,
  tz: ({ schedule }) => schedule.timezone,
  dynamic: ({ schedule }) => schedule.type === "dynamic" || undefined,
  minInterval: ({ schedule }) => span(schedule.minIntervalMs),

  cmd: ({ target }) => target.command,
  noShell: ({ target }) => (target.type === "command" && !target.shell) || undefined,
  args: ({ target }) => some(target.args),
  stdin: ({ target }) => target.stdin,
  likeCron: ({ target }) => target.likeCron,
  workflow: ({ target }) => target.workflowId,
  input: ({ target }) => target.input,

  provider: ({ target }) => target.provider,
  prompt: ({ target }) => target.prompt,
  promptFile: ({ target }) => target.promptFile,
  model: ({ target }) => target.model,
  variant: ({ target }) => target.variant,
  agent: ({ target }) => target.agent,
  authProfile: ({ target }) => target.authProfile,
  maxTurns: ({ target }) => target.maxTurns,
  price: ({ target }) => price(target.price),
  worktree: ({ target }) => target.worktree?.mode,
  worktreeBase: ({ target }) => target.worktree?.base,
  addDir: ({ target }) => some(target.addDirs),
  permissionMode: ({ target }) => target.permissionMode,
  sandbox: ({ target }) => target.sandbox,
  network: ({ target }) => target.network || undefined,
  noNetwork: ({ target }) => target.network === false || undefined,
  allowTool: ({ target }) => some(target.allowlist?.tools),
  allowCommand: ({ target }) => some(target.allowlist?.commands),
  manualBreakGlass: ({ target }) => target.manualBreakGlass,
  safetyReason: ({ target }) => target.safetyReason ?? target.allowlist?.safetyReason,
  configIsolation: ({ target }) => target.configIsolation,

  cwd: ({ target }) => target.cwd,
  env: ({ target }) => target.env,
  envFile: ({ target }) => target.envFile,
  timeout: ({ target: { type, timeoutMs } }) =>
    timeoutMs === null ? "none" : span(unless(DEFAULT_TIMEOUT_MS[type!], timeoutMs)!),
  idleTimeout: ({ target }) => span(target.idleTimeoutMs),
  account: ({ target }) => target.account?.profile,
  accountTool: ({ target }) => target.account?.tool,
  preflight: ({ preflight }) => preflight,
  preflightEachRun: ({ target }) => target.preflight?.beforeRun || undefined,

  goal: ({ goal }) => goal?.objective,
  goalCheck: ({ goal }) => goal?.check,
  goalModel: ({ goal }) => goal?.model,
  goalPrice: ({ goal }) => price(goal?.price),
  goalBudget: ({ goal }) => goal?.tokenBudget,
  goalMaxTurns: ({ goal }) => goal?.maxTurns,
  budget: ({ budgets }) => some(budgets?.map(({ unit, limit, per }) => `${amount(unit, limit)}/${per}`)),
  runCap: ({ runCap }) => some(Object.entries(runCap ?? {}).map(([unit, limit]) => amount(unit, limit))),

  catchUp: ({ catchUp }) => unless(DEFAULTS.catchUp, catchUp),
  catchUpLimit: ({ catchUpLimit }) => unless(DEFAULTS.catchUpLimit, catchUpLimit),
  overlap: ({ overlap }) => unless(DEFAULTS.overlap, overlap),
  attempts: ({ maxAttempts }) => unless(DEFAULTS.maxAttempts, maxAttempts),
  retryDelay: ({ retryDelayMs }) => span(unless(DEFAULTS.retryDelayMs, retryDelayMs)),
  lease: ({ leaseMs }) => span(leaseMs),
  jitter: ({ jitterMs }) => span(jitterMs),
  expiresAt: ({ expiresAt }) => expiresAt,
  expiresAfterRuns: ({ expiresAfterRuns }) => expiresAfterRuns,
  breaker: ({ breaker }) => breaker,
  keep: ({ keep }) => keep,
  when: ({ when }) => when,
  notify: ({ notify }) => notify?.length === 0 ? "off" : notify,
  remind: ({ remindEveryMs }) => remindEveryMs === 0 ? "off" : span(remindEveryMs),
  label: ({ labels }) => some(labels),
  runsOn: ({ runsOn }) => some(runsOn),
  machine: ({ machine }) => machine?.id,
};

const WRITER_LIST = Object.entries(WRITERS);

/** A loop as a file gives it, without what is so by default. */
export function fileLoopOf(loop: LoopItem): Fields {
  const fields: Fields = {};
  for (const [key, write] of WRITER_LIST) {
    const value = write(loop as Loop);
    if (value !== undefined) fields[key] = value;
  }
  return fields;
}

/** A workflow as a file gives it, without what is so by default. */
export function fileWorkflowOf({ name, description, version, steps, ...rest }: WorkflowDefinition): Fields {
  return compact({
    name,
    description,
    version: unless(1, version),
    ...rest,
    steps: steps.map(({ id, dependsOn, continueOnFailure, target, ...step }) =>
      compact({
        id,
        dependsOn: some(dependsOn),
        continueOnFailure: continueOnFailure || undefined,
        ...step,
        target: target.type === "approval"
          ? target
          : compact({ ...target, timeoutMs: unless(DEFAULT_TIMEOUT_MS[target.type], target.timeoutMs) }),
      })
    ),
  });
}
