import type { Flags } from "../command.ts";

/** The flags that say when a loop is due. */
export const SCHEDULE_FLAGS = {
  at: { value: "TIME", help: 'Run once: "2027-03-01 09:00", ISO 8601, now or +5m' },
  every: { value: "DURATION", help: "Run at a fixed rate: 30s, 1h30m, 2 weeks" },
  fixedDelay: { help: "With --every: count from the end of each run" },
  cron: { value: "EXPRESSION", help: 'Run on a cron schedule: "0 2 * * *", @daily, @reboot' },
  tz: { value: "ZONE", help: "The IANA zone of the cron schedule and of times given (default: yours)" },
  dynamic: { help: "Run again a while after each run ends" },
  minInterval: { value: "DURATION", help: "With --dynamic: the least time between runs (default: 1m)" },
} as const satisfies Flags;

/** The flags of every kind of loop. */
export const POLICY_FLAGS = {
  catchUp: { value: "POLICY", help: "Which missed slots run: none, latest (default) or all" },
  catchUpLimit: { value: "N", help: "The most slots that --catch-up all runs (default: 50)" },
  overlap: { value: "POLICY", help: "While a run goes on: skip (default), allow, queue or replace" },
  attempts: { value: "N", help: "Tries for each slot (default: 1)" },
  retryDelay: { value: "DURATION", help: "The wait before the first retry, which then grows (default: 1m)" },
  lease: { value: "DURATION", help: "How long a runner may stay silent before its run is recovered" },
  jitter: { value: "DURATION", help: "Delay each slot by up to this long" },
  expiresAt: { value: "TIME", help: "Run nothing from this time on" },
  expiresAfterRuns: { value: "N", help: "Expire after this many successes in a row" },
  breaker: { value: "N|off", help: "Skip slots after this many failures in a row" },
  keep: { value: "N", help: "Keep only the newest runs" },
  when: { value: "COMMAND", help: "Run only if this command exits 0" },
  notify: {
    value: "TARGET",
    repeatable: true,
    help: "Alert a URL, ping:URL, mailto:ADDRESS or command:LINE; or off (default: see notify default)",
  },
  remind: { value: "DURATION", help: "Repeat an alert this often while its cause lasts, or off" },
  description: { short: "d", value: "TEXT", help: "What the loop is for" },
  label: { value: "LABEL", repeatable: true, help: "A label, or several with commas" },
  runsOn: { value: "LABEL", repeatable: true, help: "Run only on a worker with this label" },
  machine: { value: "ID", help: "Run only on this machine" },
} as const satisfies Flags;

/** The flags that say where and with what any kind of loop runs. */
const PLACE_FLAGS = {
  cwd: { value: "DIR", help: "The working directory (default: the current one)" },
  env: { value: "NAME=VALUE", repeatable: true, help: "Set a variable" },
  envFile: { value: "FILE", help: "Read variables from this file at each run, without storing them" },
  timeout: {
    value: "DURATION",
    help: "Stop a run after this long, or none (default: 30m for a command, 2h for an agent)",
  },
  preflight: { help: "Check now that the program can start" },
  preflightEachRun: { help: "Check that before each run" },
} as const satisfies Flags;

const PROCESS_FLAGS = {
  ...PLACE_FLAGS,
  idleTimeout: { value: "DURATION", help: "Stop a run that prints nothing for this long" },
  account: { value: "PROFILE", help: 'Run with this profile of the "accounts" program' },
  accountTool: { value: "TOOL", help: "The tool that the profile is for (default: an agent's provider)" },
} as const satisfies Flags;

/** The flags that describe a command to run. */
const COMMAND_FLAGS = {
  cmd: { value: "COMMAND", help: "The line for the shell" },
  noShell: { help: "Start --cmd as a program, with the arguments after --" },
  stdin: { value: "TEXT", help: "What the command reads as its input" },
  likeCron: { help: "Run it as cron would: in the home directory, with cron's few variables, under $SHELL" },
  ...PROCESS_FLAGS,
} as const satisfies Flags;

/** The flags that describe an agent to run. */
const AGENT_FLAGS = {
  provider: { value: "NAME", help: "claude, codex, opencode, gemini, cursor, codewith or aicopilot" },
  prompt: { value: "TEXT", help: "What the agent is to do" },
  promptFile: { value: "FILE", help: "Read the prompt from this file at each run" },
  model: { value: "MODEL", help: "The model; for opencode, provider/id" },
  variant: { value: "EFFORT", help: "The reasoning effort" },
  agent: { value: "NAME", help: "One of the provider's own agent definitions" },
  authProfile: { value: "NAME", help: "A login of codewith" },
  maxTurns: { value: "N", help: "Stop the agent after this many turns" },
  price: { value: "IN/OUT", help: "Dollars for a million input and output tokens, where no cost is reported: 1.25/10" },
  worktree: {
    value: "MODE",
    implied: "required",
    help: "Give each run a git worktree and branch: required (if no mode follows), auto or off",
  },
  worktreeBase: { value: "REVISION", help: "Where each branch starts (default: HEAD)" },
  addDir: { value: "DIR", repeatable: true, help: "Another directory that it may work in" },
  permissionMode: { value: "MODE", help: "default (edit files), plan (only read), auto or bypass" },
  sandbox: { value: "MODE", help: "read-only, workspace-write, danger-full-access, enabled or disabled" },
  network: { help: "Let commands in the workspace-write sandbox reach the network" },
  noNetwork: { help: "Keep them off the network" },
  allowTool: { value: "TOOL", repeatable: true, help: "Give it only these tools" },
  allowCommand: { value: "WORDS", repeatable: true, help: 'Let it run commands that start so: "git status"' },
  manualBreakGlass: { help: "Accept that bypass or full access lets it do whatever you can" },
  safetyReason: { value: "TEXT", help: "Why it needs break-glass or an allow-list" },
  configIsolation: {
    value: "MODE",
    help: "safe leaves out the CLI's own configuration (default, where it can); none loads it",
  },
  ...PROCESS_FLAGS,
} as const satisfies Flags;

/** The flags that describe a stored workflow to run. */
const WORKFLOW_FLAGS = {
  workflow: { value: "WORKFLOW", help: "Its name or id" },
  input: { value: "NAME=VALUE", repeatable: true, help: "Set an input of the workflow" },
  ...PLACE_FLAGS,
} as const satisfies Flags;

/** The flags that make any kind of loop run until an objective is reached. */
const GOAL_FLAGS = {
  goal: { value: "OBJECTIVE", help: "In each run, repeat the work until this is reached" },
  goalCheck: { value: "COMMAND", help: "The goal is reached once this exits 0; no model is needed" },
  goalModel: { value: "MODEL", help: "The model that plans and audits" },
  goalPrice: { value: "IN/OUT", help: "Dollars for a million input and output tokens of that model" },
  goalBudget: { value: "TOKENS", help: "The most tokens for one run's goal: 200k" },
  goalMaxTurns: { value: "N", help: "The most turns (default: 10)" },
} as const satisfies Flags;

/** The flags that limit what agents and models use. */
export const BUDGET_FLAGS = {
  budget: { value: "AMOUNT/PERIOD", repeatable: true, help: "The most to use: 5usd/day, 2m-tokens/week, 80usd/month" },
  runCap: {
    value: "AMOUNT",
    repeatable: true,
    help: "The most for one run: 1usd, 200k-tokens (default: what is left)",
  },
} as const satisfies Flags;

const SHARED_FLAGS = { ...BUDGET_FLAGS, ...GOAL_FLAGS, ...POLICY_FLAGS };

/** The flags of `loops create`, for each kind of loop. */
export const CREATE_FLAGS = {
  command: { ...SCHEDULE_FLAGS, ...COMMAND_FLAGS, ...SHARED_FLAGS },
  agent: { ...SCHEDULE_FLAGS, ...AGENT_FLAGS, ...SHARED_FLAGS },
  workflow: { ...SCHEDULE_FLAGS, ...WORKFLOW_FLAGS, ...SHARED_FLAGS },
} as const;

/** For each kind of loop, the flags that undo a choice, which only an existing loop has. */
export const UNDO_FLAGS = {
  command: { shell: { help: "Undo --no-shell" }, noLikeCron: { help: "Undo --like-cron" } },
  agent: { noManualBreakGlass: { help: "Undo --manual-break-glass" } },
  workflow: { unsetInput: { value: "NAME", repeatable: true, help: "Remove an input" } },
} as const satisfies Record<string, Flags>;

/** The flags of `loops edit`. */
export const EDIT_FLAGS = {
  ...SCHEDULE_FLAGS,
  ...COMMAND_FLAGS,
  ...AGENT_FLAGS,
  ...WORKFLOW_FLAGS,
  ...SHARED_FLAGS,
  fixedRate: { help: "Undo --fixed-delay" },
  noPreflightEachRun: { help: "Undo --preflight-each-run" },
  unsetEnv: { value: "NAME", repeatable: true, help: "Remove a variable" },
  ...UNDO_FLAGS.command,
  ...UNDO_FLAGS.agent,
  ...UNDO_FLAGS.workflow,
} as const satisfies Flags;

/** The flag that narrows a list by label. */
export const LABEL_FILTER = { value: "LABEL", repeatable: true, help: "Only loops that have this label" } as const;
