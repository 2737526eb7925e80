import { grouped } from "../../../core/budgets/budget.ts";
import { roughDuration } from "../../../core/schedules/relative.ts";

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** An instant as the reader's clock shows it. */
export const moment = (instant: string | number): string => MOMENT.format(new Date(instant));

/** `1m 5s`, or a dash for no span. */
export const span = (ms?: number): string =>
  ms === undefined ? "–" : roughDuration(Math.max(0, ms)).replace(/([a-z])(\d)/, "$1 $2");

/** `in 5m` or `2h ago`, in one unit, so that a table of them stands still. */
export function distance(instant: string, now: number): string {
  const ms = Date.parse(instant) - now;
  if (Math.abs(ms) < 1000) return "now";
  const [largest] = span(Math.abs(ms)).split(" ");
  return ms > 0 ? `in ${largest}` : `${largest} ago`;
}

export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
export const compactNumber = (count: number): string => COMPACT.format(count);
export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1).replaceAll("_", " ");
export const percent = (fraction: number): string => `${Math.min(Math.max(fraction, 0), 1) * 100}%`;
