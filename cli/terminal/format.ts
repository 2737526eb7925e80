import { relativeTime } from "../../core/schedules/relative.ts";
import type { Span } from "../command.ts";

const STATUS_STYLES: Record<string, Span["style"]> = {
  active: "green",
  succeeded: "green",
  ok: "green",
  running: "cyan",
  queued: "cyan",
  paused: "yellow",
  skipped: "yellow",
  warn: "yellow",
  failed: "red",
  timed_out: "red",
  abandoned: "red",
  fail: "red",
};

/** Text in the colour of a status. */
export function statusSpan(status: string, text = status): Span {
  return { text, style: STATUS_STYLES[status] ?? "dim" };
}

/** Enough of an id to look it up by. */
export function shortId(id: string): string {
  return id.slice(0, 16);
}

/** `in 5m` or `2h ago`, or a dash for no time. */
export function relative(instant: string | undefined): string {
  return instant === undefined ? "-" : relativeTime(Date.parse(instant), Date.now());
}

/** An instant as this machine's clock shows it. Shifting by the offset avoids loading Intl. */
export function localTime(instant: string): string {
  const date = new Date(instant);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ");
}

/** An instant in local time and relative to now. */
export function moment(instant: string): string {
  return `${localTime(instant)} (${relative(instant)})`;
}

/** A count with its noun. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
