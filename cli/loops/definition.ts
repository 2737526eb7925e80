import type { InputOf } from "../../core/capabilities.ts";
import { invalid } from "../../core/errors.ts";
import { compact, patched } from "../../core/fields.ts";
import { CATCH_UP_POLICIES, OVERLAP_POLICIES } from "../../core/loops/loop.ts";
import { parseDuration } from "../../core/schedules/duration.ts";
import type { Schedule } from "../../core/schedules/schedule.ts";
import type { RolePlan } from "../../core/roles/plan.ts";
import { absolutePath } from "../paths.ts";
import { atMostOne, commaList, oneOf, option, type Reader, type Scalar, usage, wholeNumber } from "../values.ts";
import type { COMMAND_FLAGS, POLICY_FLAGS, UNDO_FLAGS } from "./flags.ts";
import { requiredSchedule, scheduleOf, type ScheduleOptions, timeReader } from "./schedule.ts";

type FlagKey = keyof typeof COMMAND_FLAGS | keyof typeof POLICY_FLAGS | keyof typeof UNDO_FLAGS;
type ListKey = "label" | "runsOn" | "unsetEnv";

/** A loop as its flags describe it, by name in camelCase. Values are as typed, or as a YAML file gives them. */
export type LoopOptions =
  & ScheduleOptions
  & { [K in Exclude<FlagKey, ListKey | "env">]?: Scalar }
  & { [K in ListKey]?: Scalar | Scalar[] }
  & { env?: string[] | Record<string, Scalar>; args?: Scalar[] };

/** Where a definition comes from, when its job will run on the same machine. */
export interface Origin {
  /** Relative paths start here. */
  cwd: string;
  path?: string;
  home?: string;
}

/** The origin of a command line. A remote one has none, because its paths mean nothing on a runner. */
export function originOf({ plan, env }: { plan: RolePlan; env: Record<string, string> }): Origin | undefined {
  return plan.kind === "embedded_client" ? { cwd: Deno.cwd(), path: env.PATH, home: env.HOME } : undefined;
}

const isNone = (text: string) => text.trim().toLowerCase() === "none";
const orNone = <T>(read: Reader<T>): Reader<T | null> => (text) => isNone(text) ? null : read(text);
const limit: Reader<number | null> = (text) =>
  /^(none|unlimited|null|never|off|false)$/i.test(text.trim()) ? null : parseDuration(text);
const breaker: Reader<number | "off"> = (text) => /^(off|false)$/i.test(text.trim()) ? "off" : wholeNumber(1)(text);

function labelsOf(value: LoopOptions["label"]): string[] | null | undefined {
  const labels = commaList(value);
  return labels?.length === 1 && isNone(labels[0]!) ? null : labels;
}

function variablesOf({ env, unsetEnv }: LoopOptions): Record<string, string | null> | undefined {
  const assigned = !Array.isArray(env) ? Object.entries(env ?? {}) : env.map((pair) => {
    const equals = pair.indexOf("=");
    if (equals < 1) throw invalid("--env: Cannot read a variable: expected NAME=VALUE");
    return [pair.slice(0, equals), pair.slice(equals + 1)];
  });
  const entries = [
    ...(commaList(unsetEnv) ?? []).map((name) => [name, null]),
    ...assigned.map(([name, value]) => [name, String(value)]),
  ];
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function programOf(options: LoopOptions) {
  const mode = atMostOne(options, "shell", "noShell");
  const args = options.args?.map(String) ?? [];
  const command = option(options, "cmd", String);
  if (args.length === 0) {
    // Arguments belong to the program that they were given for.
    return { command, shell: mode && mode === "shell", args: mode && command !== undefined ? null : undefined };
  }
  if (mode === "shell" || (command !== undefined && !mode)) {
    throw usage("Cannot pass arguments after -- to a shell line: put them in --cmd, or add --no-shell");
  }
  return { command: command ?? args.shift(), shell: false, args };
}

function targetOf(options: LoopOptions, origin?: Origin) {
  const path = orNone((text) => {
    if (text === "") throw invalid("Cannot use an empty path");
    // No shell expands the `~` of `--cwd=~/x` or of a value in a file.
    return origin ? absolutePath(text.replace(/^~(?=\/|$)/, () => origin.home ?? "~"), () => origin.cwd) : text;
  });
  const checks = atMostOne(options, "preflightEachRun", "noPreflightEachRun");
  return compact({
    ...programOf(options),
    cwd: option(options, "cwd", path),
    env: variablesOf(options),
    envFile: option(options, "envFile", path),
    timeoutMs: option(options, "timeout", limit),
    idleTimeoutMs: option(options, "idleTimeout", limit),
    preflight: checks && (checks === "preflightEachRun" ? { beforeRun: true } : null),
  });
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
  });
}

/** The definition of a new command loop. */
export function definitionOf(name: string, options: LoopOptions, origin?: Origin): InputOf<"createLoop"> {
  const schedule = requiredSchedule(options);
  const { command, timeoutMs, ...target } = targetOf(options, origin);
  if (command === undefined) throw usage('Missing the command to run: give --cmd "COMMAND"');
  const defaults = compact({ type: "command", command, shell: true, cwd: origin?.cwd, path: origin?.path });
  return patched<InputOf<"createLoop">>(
    { name, schedule, target: { ...patched<object>(defaults, target), ...compact({ timeoutMs }) } as never },
    settingsOf(options),
  );
}

/** The changes to a loop that the options ask for, and no others. */
export function patchOf(options: LoopOptions, current: Schedule, origin?: Origin): Omit<InputOf<"updateLoop">, "id"> {
  const schedule = scheduleOf(options, current);
  if (options.tz !== undefined && !schedule && options.expiresAt === undefined) {
    throw usage("Cannot use --tz alone: only a cron schedule has a zone");
  }
  const target = targetOf(options, origin);
  return compact({
    schedule,
    target: Object.keys(target).length > 0 ? target : undefined,
    ...settingsOf(options, current),
  });
}
