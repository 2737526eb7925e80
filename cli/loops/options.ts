import { invalid } from "../../core/errors.ts";
import type { RolePlan } from "../../core/roles/plan.ts";
import { absolutePath } from "../paths.ts";
import { atMostOne, isNone, type Reader, type Scalar } from "../values.ts";
import type { EDIT_FLAGS } from "./flags.ts";

type Edit = typeof EDIT_FLAGS;

/** A loop as its flags describe it, by name in camelCase. Values are as typed, or as a YAML file gives them. */
export type LoopOptions =
  & { [K in Exclude<keyof Edit, "env" | "input">]?: Edit[K] extends { repeatable: true } ? Scalar | Scalar[] : Scalar }
  & { [K in "env" | "input"]?: string[] | Record<string, Scalar> }
  & { args?: Scalar[] };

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

/** Reads a path, making it absolute where the origin is known. */
export function pathReader(origin?: Origin): Reader<string> {
  return (text) => {
    if (text === "") throw invalid("Cannot use an empty path");
    // No shell expands the `~` of `--cwd=~/x` or of a value in a file.
    return origin ? absolutePath(text.replace(/^~(?=\/|$)/, () => origin.home ?? "~"), () => origin.cwd) : text;
  };
}

/** The items of a repeatable option, or null if its only one is `none`. */
export function itemsOf(value: Scalar | Scalar[] | undefined): string[] | null | undefined {
  const items = value === undefined ? undefined : [value].flat().map(String);
  return items?.length === 1 && isNone(items[0]!) ? null : items;
}

/** A switch that has an opposite. In a file, `false` means the opposite too. */
export function switchOf(options: LoopOptions, on: keyof LoopOptions, off: keyof LoopOptions): boolean | undefined {
  for (const key of [on, off]) {
    const value = options[key];
    if (value !== undefined && typeof value !== "boolean") throw invalid(`Cannot use ${key}: expected true or false`);
  }
  const chosen = atMostOne(options, on, off);
  return chosen ? chosen === on : options[on] as false | undefined;
}
