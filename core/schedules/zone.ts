import { invalid, quote } from "../errors.ts";
import { DAY_MS } from "./duration.ts";

/** A stretch of real time, from `startMs` until just before `endMs`, in which a zone keeps one UTC offset. */
export interface OffsetSpan {
  startMs: number;
  endMs: number;
  offsetMs: number;
  /** The offset that held until `startMs`. */
  priorOffsetMs: number;
}

const MAX_SPANS_PER_ZONE = 256;

/** Spans already looked up, newest first. UTC is known from the start, which spares loading Temporal for it. */
const spansByZone = new Map<string, OffsetSpan[]>([
  ["UTC", [{ startMs: -Infinity, endMs: Infinity, offsetMs: 0, priorOffsetMs: 0 }]],
]);

/** Checks an IANA zone name, in any letter case, and returns it as the database spells it. */
export function parseZone(text: string): string {
  const name = text.trim();
  if (spansByZone.has(name)) return name;
  const refuse = (cause: string) =>
    invalid(`Cannot use time zone ${quote(text)}: ${cause}; use an IANA name such as Europe/Berlin or UTC`);
  // Temporal would also take an offset or a whole timestamp as a zone.
  if (!/^[a-z][\w+\-/]{0,63}$/i.test(name)) throw refuse("it is not a zone name");
  try {
    return new Temporal.ZonedDateTime(0n, name).timeZoneId;
  } catch {
    throw refuse("no zone has that name");
  }
}

/** The span that holds an instant, in a zone that `parseZone` returned. */
export function offsetSpanAt(zone: string, atMs: number): OffsetSpan {
  const spans = spansByZone.get(zone) ?? [];
  const known = spans.find((span) => span.startMs <= atMs && atMs < span.endMs);
  if (known) return known;
  const at = Temporal.Instant.fromEpochMilliseconds(atMs).toZonedDateTimeISO(zone);
  // "previous" is strict, and a span includes its first instant. Offsets change only on whole seconds.
  const start = at.add({ seconds: 1 }).round({ smallestUnit: "second", roundingMode: "floor" })
    .getTimeZoneTransition("previous");
  const span = {
    startMs: start?.epochMilliseconds ?? -Infinity,
    endMs: at.getTimeZoneTransition("next")?.epochMilliseconds ?? Infinity,
    offsetMs: at.offsetNanoseconds / 1e6,
    priorOffsetMs: (start?.subtract({ seconds: 1 }) ?? at).offsetNanoseconds / 1e6,
  };
  spansByZone.set(zone, [span, ...spans.slice(0, MAX_SPANS_PER_ZONE - 1)]);
  return span;
}

/**
 * The first instant at which a zone's clocks show a reading (given as if in UTC) or a later one: the end of the gap
 * for a skipped time, the first occurrence of a repeated one.
 */
export function instantOfReading(zone: string, readingMs: number): number {
  let span = offsetSpanAt(zone, readingMs - DAY_MS);
  while (readingMs - span.offsetMs >= span.endMs) span = offsetSpanAt(zone, span.endMs);
  return Math.max(span.startMs, readingMs - span.offsetMs);
}
