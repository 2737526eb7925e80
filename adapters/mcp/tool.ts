import * as z from "zod/mini";
import type { LoopsApplication } from "../../core/application.ts";
import { type CapabilityName, loadCapability } from "../../core/capabilities.ts";
import { integer, reference } from "../../core/fields.ts";
import type { Embedded } from "../embedded/open.ts";

const MAX_LIMIT = 500;
const DEFAULT_LIMIT = 50;
const MAX_OUTPUT_CHARS = 32_000;
const DEFAULT_OUTPUT_CHARS = 4000;

/** The store and surroundings of a server that runs on the embedded authority. */
export interface LocalMachine {
  dataDir: string;
  open(): Promise<Embedded>;
  /** What a loop made here records, as one made in a terminal does. */
  place: { cwd: string; path?: string };
}

/** What a tool may use during one call. */
export interface ToolContext {
  /** Its calls end early when the client cancels. */
  app: LoopsApplication;
  allowMutations: boolean;
  local?: LocalMachine;
}

/** Fields by name, as a tool takes or answers them. */
export type Shape = Record<string, z.ZodMiniType>;
export type Fields = Record<string, unknown>;

/** How to go on after the first `shown` items of one of an answer's lists. */
export type Cursor = (input: Fields, shown: Fields[]) => Fields;

/** One MCP tool. */
export interface Tool {
  description: string;
  /** It changes or runs something, so it exists only where mutations are allowed. */
  mutates: boolean;
  input: Shape;
  output: Shape;
  /** The lists of its answer that can be paged. */
  cursors?: Record<string, Cursor>;
  call(context: ToolContext, input: Fields): Promise<Fields>;
}

/** Declares a tool, inferring the type of its input. */
export function tool<Input extends Shape>(
  definition: Omit<Tool, "input" | "call"> & {
    input: Input;
    call(context: ToolContext, input: z.output<z.ZodMiniObject<Input>>): Promise<object>;
  },
): Tool {
  return definition as unknown as Tool;
}

/** The fields that a capability takes and answers. */
export async function shapesOf(name: CapabilityName): Promise<{ input: Shape; output: Shape }> {
  const { input, output } = await loadCapability(name);
  return { input: (input() as z.ZodMiniObject).shape as Shape, output: (output() as z.ZodMiniObject).shape as Shape };
}

/** What sets a tool apart from its capability. */
export interface Adaptation extends Partial<Pick<Tool, "description" | "cursors">> {
  /** The tool's names for the capability's fields. */
  names?: Record<string, string>;
  omit?: string[];
  /** Fields that replace the capability's, or that only the adapter reads. */
  fields?: Shape;
}

/** The tool that is one capability. Its schemas, description and access come from there. */
export async function exposed(name: CapabilityName, adaptation: Adaptation = {}): Promise<Tool> {
  const { summary, access } = await loadCapability(name);
  const { input, output } = await shapesOf(name);
  const { names = { id: "idOrName" }, omit = [], fields, description = summary, cursors } = adaptation;
  const keys = Object.keys(input).filter((key) => !omit.includes(key));
  return {
    description,
    mutates: access !== "read",
    input: { ...Object.fromEntries(keys.map((key) => [names[key] ?? key, input[key]!])), ...fields },
    output,
    cursors,
    call({ app }, given) {
      const entries = keys.map((key) => [key, given[names[key] ?? key]]).filter(([, value]) => value !== undefined);
      return app[name](Object.fromEntries(entries) as never) as Promise<Fields>;
    },
  };
}

export const idOrName = () => reference();
export const flag = (byDefault = false) => z._default(z.boolean(), byDefault);
export const limit = (byDefault = DEFAULT_LIMIT) => z._default(integer(1, MAX_LIMIT), byDefault);
export const offset = () => z._default(z.int().check(z.gte(0)), 0);

/** The fields by which a caller asks for runs' output. */
export const outputFields = () => ({
  showOutput: flag(),
  maxOutputChars: z._default(integer(1, MAX_OUTPUT_CHARS), DEFAULT_OUTPUT_CHARS),
});

/** Pages a list by its position in the field `key`. */
export const byOffset = (key = "offset"): Cursor => (input, shown) => ({ [key]: Number(input[key]) + shown.length });
