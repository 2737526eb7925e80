import type { Flags } from "../command.ts";

/** The flags that say when a loop is due. */
export const SCHEDULE_FLAGS = {
  at: { value: "TIME", help: 'Run once: "2027-03-01 09:00", ISO 8601, now or +5m' },
  every: { value: "DURATION", help: "Run at a fixed rate: 30s, 1h30m, 2 weeks" },
  fixedDelay: { help: "With --every: count from the end of each run" },
  cron: { value: "EXPRESSION", help: 'Run on a cron schedule: "0 2 * * *", @daily' },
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
  description: { short: "d", value: "TEXT", help: "What the loop is for" },
  label: { value: "LABEL", repeatable: true, help: "A label, or several with commas" },
  runsOn: { value: "LABEL", repeatable: true, help: "Run only on a worker with this label" },
  machine: { value: "ID", help: "Run only on this machine" },
} as const satisfies Flags;

/** The flags that describe a command to run. */
export const COMMAND_FLAGS = {
  cmd: { value: "COMMAND", help: "The line for the shell" },
  noShell: { help: "Start --cmd as a program, with the arguments after --" },
  cwd: { value: "DIR", help: "The working directory (default: the current one)" },
  env: { value: "NAME=VALUE", repeatable: true, help: "Set a variable" },
  envFile: { value: "FILE", help: "Read variables from this file at each run, without storing them" },
  timeout: { value: "DURATION", help: "Stop a run after this long, or none (default: 30m)" },
  idleTimeout: { value: "DURATION", help: "Stop a run that prints nothing for this long" },
  preflight: { help: "Check now that the program can start" },
  preflightEachRun: { help: "Check that before each run" },
} as const satisfies Flags;

/** The flags that undo a choice, which only an existing loop has. */
export const UNDO_FLAGS = {
  fixedRate: { help: "Undo --fixed-delay" },
  shell: { help: "Undo --no-shell" },
  noPreflightEachRun: { help: "Undo --preflight-each-run" },
  unsetEnv: { value: "NAME", repeatable: true, help: "Remove a variable" },
} as const satisfies Flags;

/** The flag that narrows a list by label. */
export const LABEL_FILTER = { value: "LABEL", repeatable: true, help: "Only loops that have this label" } as const;
