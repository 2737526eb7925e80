import { invalid, quote } from "../errors.ts";
import { HOUR_MS, MINUTE_MS, parseDuration, SECOND_MS } from "./duration.ts";
import { instantOfReading, parseZone } from "./zone.ts";

/** What a time is relative to. `timezone` is called only for a time without an offset, because finding it is slow. */
export interface TimeContext {
  nowMs: number;
  timezone: () => string;
}

const OFFSET = String.raw`(?<offset>z|utc|(?<sign>[+-])(?<offsetHour>\d\d)(?::?(?<offsetMinute>\d\d))?)`;
const SECONDS = String.raw`(?<second>\d\d)(?:[.,](?<fraction>\d{1,9}))?`;
const EXTENDED_FORM = new RegExp(
  String.raw`^(?<year>\d{4})-(?<month>\d\d?)-(?<day>\d\d?)` +
    String.raw`(?:(?:t|\s+)(?<hour>\d\d?):(?<minute>\d\d)(?::${SECONDS})?\s*${OFFSET}?)?$`,
);
const BASIC_FORM = new RegExp(
  String.raw`^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)t(?<hour>\d\d)(?<minute>\d\d)(?:${SECONDS})?${OFFSET}?$`,
);

/**
 * Reads ISO 8601, `2027-03-01 09:00`, a date, `now` or `+5m` as epoch milliseconds, past or future. A time that the
 * zone's clocks skip means the end of the gap, and one that they repeat means its first occurrence.
 */
export function parseTime(text: string, options: TimeContext): number {
  const refuse = (cause: string) => invalid(`Cannot parse time ${quote(text)}: ${cause}`);
  const clean = text.trim().toLowerCase();
  if (clean === "now") return options.nowMs;
  if (clean.startsWith("+")) return options.nowMs + parseDuration(clean.slice(1));
  const parts = (EXTENDED_FORM.exec(clean) ?? BASIC_FORM.exec(clean))?.groups;
  if (!parts) throw refuse("expected a form such as 2027-03-01 09:00, 2027-03-01T09:00:00Z, now or +5m");

  const field = (label: string, digits: string | undefined, min: number, max: number): number => {
    const value = Number(digits ?? 0);
    if (value < min || value > max) throw refuse(`${label} must be ${min}-${max}, got ${value}`);
    return value;
  };
  const year = field("year", parts.year, 1000, 9999);
  const month = field("month", parts.month, 1, 12);
  const daysInMonth = new Date(Date.UTC(year, month, 0)).getUTCDate();
  const readingMs = Date.UTC(year, month - 1, field("the day of that month", parts.day, 1, daysInMonth)) +
    field("hour", parts.hour, 0, 23) * HOUR_MS + field("minute", parts.minute, 0, 59) * MINUTE_MS +
    field("second", parts.second, 0, 59) * SECOND_MS + Number((parts.fraction ?? "").padEnd(3, "0").slice(0, 3));
  if (parts.offset === undefined) return instantOfReading(parseZone(options.timezone()), readingMs);

  const offsetMs = field("offset hour", parts.offsetHour, 0, 23) * HOUR_MS +
    field("offset minute", parts.offsetMinute, 0, 59) * MINUTE_MS;
  return parts.sign === "-" ? readingMs + offsetMs : readingMs - offsetMs;
}
