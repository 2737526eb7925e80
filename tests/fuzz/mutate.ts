import type { Random } from "../simulation/random.ts";

/** Texts that mean something to a parser, a store, a URL or JavaScript itself. */
// deno-fmt-ignore
export const AWKWARD = [
  "", " ", "\t", "\n", "\r\n", "\r", "\0", "\x1b[2J", "\x7f", "\u00a0", "\u2028", "\u202e", "\ufeff", "\uffff", "\ud800",
  "\udc00", "😀", "İ", "ß", "٣", "__proto__", "constructor", "toString", "hasOwnProperty", "length", "then", "null",
  "true", "NaN", "Infinity", "0", "-0", "-1", "00", "1.5", "1e999", "0x10", "59", "60", "9999", "2147483648",
  "9007199254740993", "9".repeat(40), '"', "'", "`", "\\", "\\u0000", "%", "%00", "%zz", "_", "*", "/", "//", ".", "..",
  "/..", "~", "-", "--", "+", ",", ":", ": ", ";", "=", "#", "?", "@", "&a ", "*a", "<<", "!!", "|", "[", "]", "{", "}",
  "(", "$", "$&", "${a}", "${{", "}}", "${{ input.a }}", "${{ steps.a.outputs.constructor }}", "[SCRUBBED]", "***",
  "1000-01-01", "9999-12-31T23:59:59-23:59", "2030-02-30", "+100d", "+36525d", "now", "x".repeat(300),
];

// deno-fmt-ignore
const NUMBERS = [0, 1, -1, 0.5, 1e-9, 255, 256, 1000, 2 ** 31, 2 ** 32, 1e12, 2 ** 53 - 1, 2 ** 53, -(2 ** 53), 1e308];

/** A text with one to three small edits. */
export function mutateText(random: Random, text: string): string {
  for (let edits = 1 + random.below(3); edits > 0; edits--) {
    const from = random.below(text.length + 1);
    const to = Math.min(text.length, from + random.below(random.pick(2, 4, 30)));
    const piece = text.slice(from, to);
    const other = text.slice(random.below(text.length + 1)).slice(0, 1 + random.below(12));
    const digits = String(random.below(random.pick(10, 70)));
    const put = random.pick(random.pick(...AWKWARD), "", piece.repeat(2), piece.toUpperCase(), other, digits);
    text = text.slice(0, from) + put + (random.oneIn(30) ? "" : text.slice(to));
  }
  return text;
}

/** Any JSON value. */
export function anyValue(random: Random, depth = 2): unknown {
  const several = (make) => Array.from({ length: depth > 0 ? random.below(3) : 0 }, make);
  return random.pick<() => unknown>(
    () => random.pick(...AWKWARD),
    () => random.pick(...NUMBERS),
    () => random.pick(null, true, false),
    () => several(() => anyValue(random, depth - 1)),
    () => Object.fromEntries(several(() => [random.pick(...AWKWARD), anyValue(random, depth - 1)])),
  )();
}

/** A copy of a JSON value with one part changed, most often to something of the same type. */
export function mutateValue(random: Random, value: unknown): unknown {
  if (random.oneIn(12)) return anyValue(random);
  if (typeof value === "string") return random.oneIn(3) ? random.pick(...AWKWARD) : mutateText(random, value);
  if (typeof value === "number") return random.pick(value + 1, value - 1, random.pick(...NUMBERS));
  if (typeof value !== "object" || value === null) return value === null ? anyValue(random) : !value;
  const entries = Object.entries(value);
  const at = random.below(entries.length || 1);
  if (entries.length === 0 || random.oneIn(12)) {
    entries.push([random.pick(...AWKWARD), entries[at]?.[1] ?? anyValue(random)]);
  } else if (random.oneIn(10)) entries.splice(at, 1);
  else entries[at][1] = mutateValue(random, entries[at][1]);
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}
