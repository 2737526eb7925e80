import { invalid, quote } from "../errors.ts";
import { placeholdersIn } from "../workflows/references.ts";
import type { Values } from "./values.ts";

/** The keys that lead to a value in a template's workflow. */
export type Path = (string | number)[];

/** `${a}`; `${a|b}` is the first that has a value; `${a?}` may have none; `$${a}` is the text `${a}`. */
const PLACEHOLDER = /\$(\$?)\{([A-Za-z_]\w*(?:\|[A-Za-z_]\w*)*)(\??)\}/g;
const ALONE = new RegExp(`^${PLACEHOLDER.source}$`);
const MAX_DEPTH = 32;
/** Bounds what a small template can make of a large value that it repeats. */
const MAX_RENDERED_LENGTH = 16_000_000;

/** The variables that a text refers to. */
export function namesIn(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].flatMap(([, escaped, names]) => escaped ? [] : names!.split("|"));
}

/** Whether a text is one placeholder and nothing else, and so stands for a typed value. */
export function standsAlone(text: string): boolean {
  return ALONE.exec(text)?.[1] === "";
}

/** A JSON value with each of its strings changed. A string that becomes `undefined` is left out. */
export function mapStrings(value: unknown, change: (text: string, path: Path) => unknown, path: Path = []): unknown {
  if (typeof value === "string") return change(value, path);
  if (value === null || typeof value !== "object") return value;
  if (path.length >= MAX_DEPTH) throw invalid(`Invalid template: it is nested more than ${MAX_DEPTH} deep`);
  if (Array.isArray(value)) {
    return value.map((item, at) => mapStrings(item, change, [...path, at])).filter((item) => item !== undefined);
  }
  const entries = Object.entries(value).map(([key, item]) => [key, mapStrings(item, change, [...path, key])]);
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
}

function valueOf(values: Values, names: string, optional: string): unknown {
  const name = names.split("|").find((name) => values.has(name));
  if (name === undefined && !optional) throw invalid(`Missing variable ${names.split("|").map(quote).join(" or ")}`);
  return name === undefined ? undefined : values.get(name);
}

const asText = (value: unknown): string => typeof value === "string" ? value : JSON.stringify(value) ?? "";

/** Whether text wants a string here, even from a number or a boolean. */
const takesText = (path: Path): boolean =>
  ["args", "env"].includes(String(path.at(-2))) || ["prompt", "name", "description"].includes(String(path.at(-1)));

const countReferences = (text: string): number =>
  placeholdersIn(text).filter((expression) => /^\s*(?:input|step)s?\b/.test(expression)).length;

/** Makes the function that fills one string, in one pass, so that a value is never read as a placeholder. */
export function filler(values: Values): (text: string, path: Path) => unknown {
  let length = 0;
  const counted = (text: string): string => {
    if ((length += text.length) <= MAX_RENDERED_LENGTH) return text;
    throw invalid(`Cannot render more than ${MAX_RENDERED_LENGTH} characters`);
  };
  const splice = (text: string, clean: (value: string) => string): string =>
    text.replace(
      PLACEHOLDER,
      (whole, escaped: string, names: string, optional: string) =>
        escaped ? whole.slice(1) : clean(counted(asText(valueOf(values, names, optional)))),
    );
  return (text, path) => {
    const [, , names = "", optional = ""] = ALONE.exec(text) ?? [];
    if (standsAlone(text) && valueOf(values, names, optional) === undefined) return undefined;
    // A run would put its inputs and outputs into a value that reads `${{ steps... }}`, as a pasted CI file does.
    const isInert = (filled: string): boolean => countReferences(filled) === countReferences(text);
    let filled = splice(text, (value) => value);
    if (!isInert(filled) && path.at(-1) === "prompt") filled = splice(text, (value) => value.replaceAll("{{", "{ {"));
    if (!isInert(filled) && ["args", "env", "prompt"].some((key) => path.includes(key))) {
      throw invalid(`Invalid ${path.join(".")}: a variable cannot hold a reference such as \${{ input.KEY }}`);
    }
    return standsAlone(text) && !takesText(path) ? valueOf(values, names, optional) : filled;
  };
}
