import type { Fields, Tool } from "./tool.ts";

/** The longest answer, as JSON. */
export const MAX_RESULT_CHARS = 128_000;
/** Room for the paging fields, which are added last. */
const PAGING_CHARS = 1000;
const SHORTEST_TEXT = 200;

const sizeOf = (value: unknown) => JSON.stringify(value).length;

function shorten(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const half = Math.floor(maxChars / 2);
  const cut = text.length - maxChars;
  return `${text.slice(0, half)}\n[truncated ${cut} characters]\n${text.slice(half + cut)}`.toWellFormed();
}

/** A copy in which no text is longer than its key allows, and no inner list longer than `maxItems`. */
function clipped(value: unknown, maxCharsOf: (key: string) => number, maxItems = Infinity, key = ""): unknown {
  if (typeof value === "string") return shorten(value, maxCharsOf(key));
  if (Array.isArray(value)) return value.slice(0, maxItems).map((item) => clipped(item, maxCharsOf, maxItems, key));
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).slice(0, Math.max(maxItems, 100));
  return Object.fromEntries(entries.map(([name, inner]) => [name, clipped(inner, maxCharsOf, maxItems, name)]));
}

/**
 * Fits an answer into `MAX_RESULT_CHARS` and keeps its shape. Lists lose their ends first, and `nextPage` holds the
 * arguments that fetch the rest. Only if one item is still too large are texts and inner lists cut.
 */
export function bounded({ cursors = {} }: Tool, input: Fields, whole: Fields): Fields {
  const maxOutputChars = Number(input.maxOutputChars ?? Infinity);
  let answer = clipped(whole, (key) => key === "stdout" || key === "stderr" ? maxOutputChars : Infinity) as Fields;
  const fits = () => sizeOf(answer) <= MAX_RESULT_CHARS - PAGING_CHARS;
  const listOf = (from: Fields, key: string) => (from[key] ?? []) as Fields[];
  while (!fits()) {
    const [largest] = Object.keys(cursors).filter((key) => listOf(answer, key).length > 1)
      .sort((a, b) => sizeOf(answer[b]) - sizeOf(answer[a]));
    if (!largest) break;
    answer[largest] = listOf(answer, largest).slice(0, listOf(answer, largest).length / 2);
  }
  const uncut = answer;
  for (let most = MAX_RESULT_CHARS / 2; !fits() && most >= 1; most /= 2) {
    const maxChars = Math.max(SHORTEST_TEXT, Math.floor(most));
    answer = { ...clipped(uncut, () => maxChars, Math.ceil(most / 32)) as Fields, truncated: true };
  }
  const unfinished = Object.keys(cursors).filter((key) =>
    listOf(answer, key).length < listOf(whole, key).length ||
    listOf(whole, key).length === (input.maxFindings ?? input.runLimit ?? input.limit)
  );
  if (unfinished.length === 0) return answer;
  const positions = Object.entries(cursors).map(([key, cursor]) => cursor(input, listOf(answer, key)));
  return { ...answer, nextPage: Object.assign({}, ...positions) };
}
