import { invalid } from "../../core/errors.ts";
import { compact } from "../../core/fields.ts";
import type { Target } from "../../core/loops/target.ts";
import { parseDuration } from "../../core/schedules/duration.ts";
import { flagName } from "../command.ts";
import { atMostOne, commaList, option, orNone, type Reader, usage } from "../values.ts";
import { agentOf } from "./agent.ts";
import { CREATE_FLAGS, UNDO_FLAGS } from "./flags.ts";
import { type LoopOptions, type Origin, pathReader, switchOf } from "./options.ts";

/** What a loop can run. */
export type Kind = Target["type"];

const KINDS = ["command", "agent", "workflow"] as const;
const ARTICLES = { command: "a command", agent: "an agent", workflow: "a workflow" };

const limit: Reader<number | null> = (text) =>
  /^(none|unlimited|null|never|off|false)$/i.test(text.trim()) ? null : parseDuration(text);

/** The kind of loop that options describe, where no command has named it. */
export function kindOf(options: LoopOptions): Kind {
  const key = atMostOne(options, "cmd", "provider", "workflow") ?? "cmd";
  return ({ cmd: "command", provider: "agent", workflow: "workflow" } as const)[key];
}

function checkFlagsFit(options: LoopOptions, kind: Kind): void {
  const fits = (key: string, kind: Kind) => key in CREATE_FLAGS[kind] || key in UNDO_FLAGS[kind];
  const given = Object.keys(compact(options));
  const stray = given.find((key) => !fits(key, kind) && KINDS.some((other) => fits(key, other)));
  const name = stray ? flagName(stray) : kind !== "command" && options.args?.length ? "arguments" : undefined;
  if (name) throw usage(`Cannot use ${name} with a loop that runs ${ARTICLES[kind]}`);
}

function assignmentsOf(options: LoopOptions, set: "env" | "input", unset: "unsetEnv" | "unsetInput") {
  const given = options[set];
  const assigned = !Array.isArray(given) ? Object.entries(given ?? {}) : given.map((pair) => {
    const equals = pair.indexOf("=");
    if (equals < 1) throw invalid(`${flagName(set)}: Cannot read a variable: expected NAME=VALUE`);
    return [pair.slice(0, equals), pair.slice(equals + 1)];
  });
  const entries = [
    ...(commaList(options[unset]) ?? []).map((name) => [name, null]),
    ...assigned.map(([name, value]) => [name, String(value)]),
  ];
  return entries.length > 0 ? Object.fromEntries(entries) as Record<string, string | null> : undefined;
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

function accountOf(options: LoopOptions, current?: Target) {
  const given = option(options, "account", orNone(String));
  const tool = option(options, "accountTool", orNone(String));
  if (tool === undefined && !given) return given === null ? null : undefined;
  const kept = current?.type === "workflow" ? undefined : current?.account;
  const profile = given === undefined ? kept?.profile : given;
  if (!profile) throw usage("Cannot use --account-tool without --account");
  return compact({ profile, tool: tool === undefined ? kept?.tool : tool ?? undefined });
}

/** The fields of a target that the options set, or clear with null. */
export function targetOf(options: LoopOptions, kind: Kind, origin?: Origin, current?: Target): Record<string, unknown> {
  checkFlagsFit(options, kind);
  const path = orNone(pathReader(origin));
  const checks = atMostOne(options, "preflightEachRun", "noPreflightEachRun");
  return compact({
    ...kind === "command" && programOf(options),
    stdin: option(options, "stdin", orNone(String)),
    likeCron: switchOf(options, "likeCron", "noLikeCron"),
    ...kind === "agent" && agentOf(options, origin, current?.type === "agent" ? current : undefined),
    workflowId: option(options, "workflow", String),
    input: assignmentsOf(options, "input", "unsetInput"),
    cwd: option(options, "cwd", path),
    env: assignmentsOf(options, "env", "unsetEnv"),
    envFile: option(options, "envFile", path),
    timeoutMs: option(options, "timeout", limit),
    idleTimeoutMs: option(options, "idleTimeout", limit),
    account: accountOf(options, current),
    preflight: checks && (checks === "preflightEachRun" ? { beforeRun: true } : null),
  });
}
