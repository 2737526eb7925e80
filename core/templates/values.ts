import { invalid, messageOf, quote } from "../errors.ts";
import { parseDuration } from "../schedules/duration.ts";
import { didYouMean } from "../suggest.ts";
import { MAX_VALUE_LENGTH, type Variable } from "./template.ts";

/** The typed value of each variable that has one. */
export type Values = ReadonlyMap<string, unknown>;

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

function refuse(rule: string): never {
  throw new Error(rule);
}

function absolute(path: string, cwd: string | undefined): string {
  if (path.startsWith("/")) return path;
  if (!cwd || path.startsWith("~")) refuse("it must be an absolute path");
  return decodeURIComponent(new URL(`file://${`${cwd}/${path}`.split("/").map(encodeURIComponent).join("/")}`).pathname)
    .replace(/(.)\/$/, "$1");
}

const READERS: Record<Variable["type"], (text: string, cwd?: string) => unknown> = {
  string: (text) => text,
  command: (text) => text,
  path: absolute,
  number: (text) => DECIMAL.test(text.trim()) && Number.isFinite(+text) ? +text : refuse("it must be a number"),
  boolean(text) {
    if (/^(?:1|true|yes|on)$/i.test(text.trim())) return true;
    return /^(?:0|false|no|off)$/i.test(text.trim()) ? false : refuse("it must be true or false");
  },
  json(text) {
    try {
      return JSON.parse(text);
    } catch {
      refuse("it must be JSON");
    }
  },
  "string[]": (text) => text.split(",").map((item) => item.trim()).filter(Boolean),
  duration(text) {
    if (/^(?:unlimited|none|off)$/i.test(text.trim())) return null;
    return /^\d+$/.test(text.trim()) ? +text : parseDuration(text);
  },
};

/** Reads one value, which is either typed already or text as on a command line. */
export function typedValue({ name, type }: Variable, given: unknown, cwd?: string): unknown {
  try {
    const text = typeof given === "string" ? given : JSON.stringify(given);
    if (text.length > MAX_VALUE_LENGTH) refuse(`it is longer than ${MAX_VALUE_LENGTH} characters`);
    if (type === "duration" && given === null) return null;
    if (type === "string[]" && Array.isArray(given) && given.every((item) => typeof item === "string")) return given;
    if (type !== "json" && typeof given === "object") refuse(`it must be of type ${type}`);
    return READERS[type](text, cwd);
  } catch (error) {
    throw invalid(`Invalid variable ${quote(name)}: ${messageOf(error)}`);
  }
}

/** The values of `variables`: those given, else their defaults. An empty text counts as not given. */
export function resolveValues(variables: Variable[], given: Record<string, unknown>, cwd?: string): Values {
  const names = variables.map(({ name }) => name);
  const unknown = Object.keys(given).find((name) => given[name] !== undefined && !names.includes(name));
  if (unknown !== undefined) throw invalid(`Unknown variable ${quote(unknown)}${didYouMean(unknown, names)}`);
  const values = new Map<string, unknown>();
  for (const variable of variables) {
    const own = Object.hasOwn(given, variable.name) ? given[variable.name] : undefined;
    const value = own === undefined || own === "" ? variable.default : own;
    if (value !== undefined) values.set(variable.name, typedValue(variable, value, cwd));
  }
  const missing = variables.filter(({ name, required }) => required && !values.has(name));
  if (missing.length > 0) {
    throw invalid(`Missing required variable ${missing.map(({ name }) => quote(name)).join(", ")}`);
  }
  return values;
}
