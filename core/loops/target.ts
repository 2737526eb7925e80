import * as z from "zod/mini";
import { invalid, quote } from "../errors.ts";
import { compact, duration, list, text } from "../fields.ts";
import { scrubText, secretValues } from "../output/scrub.ts";

/** Linux refuses one argument or variable above 128 KiB. */
const MAX_ARGUMENT_LENGTH = 120_000;
const MAX_VARIABLES = 1000;
const DEFAULT_COMMAND_TIMEOUT_MS = 30 * 60_000;

/** Workers have separate capacity for each lane. */
export const LANES = ["command", "agent"] as const;
export type Lane = typeof LANES[number];

/** A line for the shell. */
export const commandLine = () =>
  text(MAX_ARGUMENT_LENGTH).check(z.refine((line) => line.trim() !== "", "must not be empty"));

const variables = <Value extends z.ZodMiniType>(value: Value) =>
  z.record(z.string(), value).check(
    z.refine((env) => Object.keys(env).length <= MAX_VARIABLES, `must hold at most ${MAX_VARIABLES} variables`),
    z.refine(
      (env) => Object.keys(env).every((name) => /^[A-Za-z_][A-Za-z0-9_]{0,255}$/.test(name)),
      "a variable's name must be letters, digits and underscores, and not start with a digit",
    ),
  );

const commandOptions = () => ({
  args: list(text(MAX_ARGUMENT_LENGTH), 10_000),
  cwd: text(4096, 1),
  shell: z.boolean(),
  envFile: text(4096, 1),
  /** The `PATH` of whoever made the loop, so that the job finds the programs they found. */
  path: text(MAX_ARGUMENT_LENGTH),
  idleTimeoutMs: duration(1),
  preflight: z.strictObject({ beforeRun: z.boolean() }),
});

/** What a loop runs. A `timeoutMs` of null means no limit. */
export const targetSchema = () =>
  z.strictObject({
    type: z.literal("command"),
    command: commandLine(),
    ...z.partial(z.object(commandOptions())).shape,
    env: z.optional(variables(text(MAX_ARGUMENT_LENGTH))),
    timeoutMs: z._default(z.nullable(duration(1)), DEFAULT_COMMAND_TIMEOUT_MS),
  });

/** Changes to a target: null clears a field or removes a variable, and an absent one is kept. */
export const targetPatchSchema = () =>
  z.partial(z.strictObject({
    type: z.literal("command"),
    command: commandLine(),
    ...nullable(commandOptions()),
    env: z.nullable(variables(z.nullable(text(MAX_ARGUMENT_LENGTH)))),
    timeoutMs: z.nullable(duration(1)),
  }));

export type Target = z.output<ReturnType<typeof targetSchema>>;
type TargetPatch = z.output<ReturnType<typeof targetPatchSchema>>;

/** The same fields, each also taking null. */
export function nullable<Shape extends Record<string, z.ZodMiniType>>(
  shape: Shape,
): { [K in keyof Shape]: z.ZodMiniNullable<Shape[K]> } {
  const entries = Object.entries(shape).map(([key, schema]) => [key, z.nullable(schema)]);
  return Object.fromEntries(entries);
}

/** `base` with the patch's values, less the fields that the patch sets to null. */
export function patched<T extends object>(base: T, patch: { [K in keyof T]?: T[K] | null }): T {
  const merged = Object.entries({ ...base, ...compact(patch) });
  return Object.fromEntries(merged.filter(([, value]) => value !== null)) as T;
}

/** Applies a patch to a target. */
export function patchTarget(target: Target, { env, timeoutMs = target.timeoutMs, ...rest }: TargetPatch): Target {
  const merged = env && patched(target.env ?? {}, env);
  return {
    ...patched(target, { ...rest, env: merged && Object.keys(merged).length === 0 ? null : merged }),
    timeoutMs,
  };
}

/** Refuses a target whose fields do not fit together. */
export function checkTarget({ shell, command }: Target): void {
  if (!shell && /\s/.test(command) && !command.startsWith("/")) {
    throw invalid(
      `Cannot run ${quote(scrubText(command))} without a shell: name the program alone and pass its arguments apart`,
    );
  }
}

/** The lane whose capacity a target uses. */
export function laneOf(target: Target): Lane {
  return target.type;
}

/** A target as answers show it, without its secrets. */
export function targetView(target: Target): Target {
  const secrets = target.env && secretValues(target.env);
  return compact({
    ...target,
    command: scrubText(target.command, secrets),
    args: target.args?.map((argument) => scrubText(argument, secrets)),
    env: target.env && Object.fromEntries(Object.keys(target.env).map((name) => [name, "[redacted]"])),
  });
}
