import { type Amount, type Budget, PERIODS, type Unit } from "../../core/budgets/budget.ts";
import { invalid, quote } from "../../core/errors.ts";
import { compact } from "../../core/fields.ts";
import { itemsOf } from "../loops/options.ts";
import { oneOf, option, type Reader, type Scalar } from "../values.ts";

const NUMBER = String.raw`(\d{1,13}(?:\.\d{1,9})?|\.\d{1,9})`;
const SCALES: Record<string, number> = { "": 1, k: 1e3, m: 1e6, b: 1e9 };

function tokensIn(text: string, suffix: string): number | undefined {
  const match = new RegExp(`^${NUMBER} ?([kmb]?)${suffix}$`, "i").exec(text.trim());
  // Rounded, since 1.1 times a thousand is not a whole number in binary.
  const tokens = match ? Math.round(Number(match[1]) * SCALES[match[2]!.toLowerCase()]! * 1e3) / 1e3 : NaN;
  return Number.isInteger(tokens) ? tokens : undefined;
}

/** Reads a count of tokens: `200000`, `200k` or `1.5m-tokens`. */
export const readTokens: Reader<number> = (text) => {
  const tokens = tokensIn(text, "(?:[- ]?tokens?)?");
  if (!tokens) throw invalid(`Cannot read ${quote(text)} as tokens: write a count such as 200000, 200k or 2m`);
  return tokens;
};

/** Reads `5usd`, `$5` or `2m-tokens`. A bare number could mean either, so it is refused. */
function readAmount(text: string): { unit: Unit; limit: number } {
  const money = new RegExp(`^(?:\\$ ?${NUMBER}|${NUMBER}[- ]?(?:usd|\\$))$`, "i").exec(text.trim());
  if (money) return { unit: "usd", limit: Number(money[1] ?? money[2]) };
  const tokens = tokensIn(text, "[- ]?tokens?");
  if (tokens !== undefined) return { unit: "tokens", limit: tokens };
  throw invalid(`Cannot read the amount ${quote(text)}: write dollars as 5usd or 0.50usd, and tokens as 2m-tokens`);
}

function readBudget(text: string): Budget {
  const [amount, period, ...rest] = text.split("/");
  if (period === undefined || rest.length > 0) {
    throw invalid(`Cannot read ${quote(text)}: write an amount and a period, such as 5usd/day or 2m-tokens/week`);
  }
  return { ...readAmount(amount!), per: oneOf(PERIODS)(period) };
}

/** Reads the dollars for a million input and output tokens: `1.25/10`. */
export function readPrice(text: string): { inputUsdPerMillion: number; outputUsdPerMillion: number } {
  const dollars = `\\$?${NUMBER} ?(?:usd)?`;
  const match = new RegExp(`^${dollars} ?/ ?${dollars}$`, "i").exec(text.trim());
  if (match) return { inputUsdPerMillion: Number(match[1]), outputUsdPerMillion: Number(match[2]) };
  throw invalid(`Cannot read ${quote(text)}: write the dollars for a million input and output tokens, such as 1.25/10`);
}

type LimitOptions = { [K in "budget" | "runCap"]?: Scalar | Scalar[] };

/** Reads each item of an option, refusing two that limit the same thing. */
function distinct<T>(options: LimitOptions, key: keyof LimitOptions, read: Reader<T>, subjectOf: (item: T) => string) {
  const subjects = new Set<string>();
  const readOnce = (text: string) => {
    const item = read(text);
    if (subjects.has(subjectOf(item))) throw invalid(`Cannot set two limits on ${subjectOf(item)}`);
    subjects.add(subjectOf(item));
    return item;
  };
  const items = itemsOf(options[key]);
  return items && items.map((item) => option({ [key]: item }, key, readOnce)!);
}

/** The budgets and per-run cap that the options set, or clear with null. */
export function limitsOf(options: LimitOptions): { budgets?: Budget[] | null; runCap?: Partial<Amount> | null } {
  const caps = distinct(options, "runCap", readAmount, ({ unit }) => unit);
  return compact({
    budgets: distinct(options, "budget", readBudget, ({ unit, per }) => `${unit} a ${per}`),
    runCap: caps && Object.fromEntries(caps.map(({ unit, limit }) => [unit, limit])),
  });
}
