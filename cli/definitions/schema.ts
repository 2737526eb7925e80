import * as z from "zod/mini";
import { MAX_LOOPS, MAX_OTHERS } from "../../core/definitions/capabilities.ts";
import { list, text } from "../../core/fields.ts";
import type { Flag } from "../command.ts";
import { CREATE_FLAGS } from "../loops/flags.ts";
import type { LoopOptions } from "../loops/options.ts";

const FLAGS = { ...CREATE_FLAGS.command, ...CREATE_FLAGS.agent, ...CREATE_FLAGS.workflow };

/** Every key of a loop in a file: the flags of `loops create`, and what a command line says in other ways. */
export const LOOP_KEYS: Readonly<Record<LoopKey, Flag>> = {
  name: { value: "NAME", help: "Names the loop; applying matches loops by it" },
  ...FLAGS,
  args: { value: "ARGUMENT", repeatable: true, help: "With noShell: the arguments of cmd" },
  paused: { help: "Create it paused; a loop that exists keeps its state" },
};

export type LoopKey = keyof typeof FLAGS | "name" | "args" | "paused";

/** A loop as a file gives it. */
export type FileLoop = LoopOptions & { name: string; paused?: boolean; preflight?: boolean };

/** Whether a key holds values by name, and not a list. */
export const isMapping = ({ value }: Flag) => value === "NAME=VALUE";

/** A message or help text with each flag of `loops create` written as a file's key. */
export function withKeys(message: string): string {
  return message.replace(/(?<=^|[\s(])--([a-z][a-z-]*)/g, (flag, name: string) => {
    const key = name.replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());
    return key in LOOP_KEYS ? key : flag;
  });
}

function valueSchema(flag: Flag): z.ZodMiniType {
  if (!flag.value) return z.boolean("must be true or false");
  const scalars = [z.string(), z.number(), z.boolean()] as const;
  const one = z.union(scalars, "must be one value");
  if (isMapping(flag)) {
    return z.union([z.record(z.string(), one), z.array(z.string())], "must map each name to one value");
  }
  return flag.repeatable ? z.union([...scalars, z.array(one)], "must be a value or a list of values") : one;
}

/** The schema of each key of a loop. */
export function loopKeySchemas(): Record<LoopKey, z.ZodMiniType> {
  const entries = Object.entries(LOOP_KEYS).map(([key, flag]) => {
    const schema = key === "args" ? z.array(valueSchema({ ...flag, repeatable: false })) : valueSchema(flag);
    return [key, schema.register(z.globalRegistry, { description: withKeys(flag.help) })];
  });
  return Object.fromEntries(entries);
}

/** The top of a file, given what its items look like. Keys that start with `x-` are free, to hold YAML anchors. */
export function fileSchema<Item extends z.ZodMiniType>(items: Record<"loop" | "workflow" | "route", Item>) {
  return z.partial(z.strictObject({
    $schema: z.string(),
    source: text(200, 1).register(z.globalRegistry, {
      description: "What --prune knows this file by, wherever it is checked out (default: its path)",
    }),
    loops: z.nullable(list(items.loop, MAX_LOOPS)),
    workflows: z.nullable(list(items.workflow, MAX_OTHERS)),
    routes: z.nullable(list(items.route, MAX_OTHERS)),
  }));
}
