import * as z from "zod/mini";
import type { Usage } from "../agents/outcome.ts";
import { iso, list } from "../fields.ts";
import type { Outcome } from "../runs/run.ts";
import { DAY_MS } from "../schedules/duration.ts";

export const UNITS = ["usd", "tokens"] as const;
export const PERIODS = ["day", "week", "month"] as const;

export type Unit = typeof UNITS[number];
export type Period = typeof PERIODS[number];

const amount = () => z.number().check(z.gte(0), z.lte(1e12));

/** Limits on money or tokens in a calendar day, week or month, in UTC. All of them hold at once. */
export const budgetsSchema = () =>
  list(z.strictObject({ unit: z.enum(UNITS), limit: amount(), per: z.enum(PERIODS) }), 6);

/** The most that one run may use. Without it, a run reserves all that is left. */
export const runCapSchema = () =>
  z.partial(z.strictObject({ usd: amount().check(z.gt(0)), tokens: amount().check(z.gte(1)) }));

export type Budget = z.output<ReturnType<typeof budgetsSchema>>[number];
export type Amount = Record<Unit, number>;

/** What was spent in the newest window of each period. It is counted whether or not a budget is set. */
export type Spend = Partial<Record<Period, Amount & { from: number }>>;

/** A loop or a tenant, as far as budgets go. */
export interface Payer {
  budgets?: Budget[];
  runCap?: Partial<Amount>;
  spend?: Spend;
}

/** The window of a period that holds `now`. Weeks start on Monday. */
export function windowOf(period: Period, now: number): { from: number; until: number } {
  const date = new Date(now);
  if (period === "month") {
    const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
    return { from: Date.UTC(year, month), until: Date.UTC(year, month + 1) };
  }
  const from = (Math.floor(now / DAY_MS) - (period === "week" ? (date.getUTCDay() + 6) % 7 : 0)) * DAY_MS;
  return { from, until: from + (period === "week" ? 7 : 1) * DAY_MS };
}

/** Rounds away the noise of binary fractions, so that ten times $0.10 uses up $1. */
export function exact(value: number): number {
  return Math.round(value * 1e9) / 1e9;
}

/** What a payer has spent in the current window. A clock that steps back does not reopen an earlier one. */
export function spentIn({ spend }: Payer, period: Period, now: number): Amount {
  const counted = spend?.[period];
  return counted && counted.from >= windowOf(period, now).from ? counted : { usd: 0, tokens: 0 };
}

/** Counts an amount toward every period. */
export function addSpend(payer: Payer, { usd, tokens }: Amount, now: number): void {
  const spend: Spend = {};
  for (const period of PERIODS) {
    const before = spentIn(payer, period, now);
    const from = Math.max(windowOf(period, now).from, payer.spend?.[period]?.from ?? 0);
    spend[period] = { from, usd: exact(before.usd + usd), tokens: before.tokens + tokens };
  }
  payer.spend = spend;
}

/** Input and output together. */
export function tokensOf(usage: Usage | undefined): number {
  return usage ? usage.inputTokens + usage.outputTokens : 0;
}

/** A whole number with commas. Loading Intl for this would slow a command's start. */
export function grouped(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** Money to the cent, or to two digits where that would hide it. */
export function dollars(usd: number): string {
  return `$${usd > 0 && usd < 0.1 ? Number(usd.toPrecision(2)).toFixed(9).replace(/0{1,7}$/, "") : usd.toFixed(2)}`;
}

/** An amount in words, such as `$5.00` or `2,000 tokens`. */
export function describeAmount(unit: Unit, amount: number): string {
  return unit === "usd" ? dollars(amount) : `${grouped(amount)} tokens`;
}

/** A budget in words, such as `$5.00 a day`. */
export function describeBudget({ unit, limit, per }: Budget): string {
  return `${describeAmount(unit, limit)} a ${per}`;
}

/** The skip for a payer whose budget is spent, lasting until the last spent window turns. */
export function exhaustion(payer: Payer, owner: string, now: number): Outcome | undefined {
  const [spent] = (payer.budgets ?? []).filter(({ unit, limit, per }) => spentIn(payer, per, now)[unit] >= limit)
    .sort((a, b) => windowOf(b.per, now).until - windowOf(a.per, now).until);
  if (!spent) return undefined;
  const retryAt = windowOf(spent.per, now).until;
  const error = `The ${owner}'s budget of ${describeBudget(spent)} is spent until ${iso(retryAt)}`;
  return { status: "skipped", reason: "budget", error, retryAt };
}
