import { invalid, quote } from "../errors.ts";
import { cronError, parseCronFields } from "./cron-fields.ts";
import { DAY_MS } from "./duration.ts";
import { WallClockSlots } from "./wall-clock.ts";
import { type OffsetSpan, offsetSpanAt, parseZone } from "./zone.ts";

/** A cron expression in a zone. Instants are whole epoch milliseconds. */
export interface CronSchedule {
  /** The first slot strictly after an instant. */
  next(afterMs: number): number;
  /** The newest slot at or before an instant. */
  previous(atOrBeforeMs: number): number;
  /** How many slots lie in (after, until]. The cost follows the days in the range, not the slots. */
  count(afterMs: number, untilMs: number): number;
  /** The smallest wall-clock distance between two slots. */
  shortestGapMs(): number;
}

/** The rarest date, 29 February on a given weekday, can be 40 years from the last. */
const HORIZON_MS = 41 * 366 * DAY_MS;

/** Whether an expression ever fires is judged from a fixed date, so the answer does not depend on the clock. */
const REFERENCE_MS = Date.UTC(2030, 0, 1);

const MAX_CACHED_SCHEDULES = 4096;
const cache = new Map<string, CronSchedule>();

/** Reads a cron expression in an IANA zone, and refuses one that can never fire. Repeat calls are cached. */
export function parseCron(expression: string, timezone: string): CronSchedule {
  const key = `${timezone.length}:${timezone}${expression}`;
  let schedule = cache.get(key);
  if (!schedule) {
    schedule = new ZonedCron(expression, timezone);
    if (cache.size >= MAX_CACHED_SCHEDULES) cache.clear();
    cache.set(key, schedule);
  }
  return schedule;
}

/** Walks the zone's spans of constant offset: within one, instants and wall-clock readings map one to one. */
class ZonedCron implements CronSchedule {
  readonly #expression: string;
  readonly #zone: string;
  readonly #fixedTime: boolean;
  readonly #wall: WallClockSlots;
  #shortestGapMs: number | undefined;

  constructor(expression: string, timezone: string) {
    const fields = parseCronFields(expression);
    this.#expression = expression;
    this.#zone = parseZone(timezone);
    this.#fixedTime = fields.fixedTime;
    this.#wall = new WallClockSlots(fields);
    if (this.#first(REFERENCE_MS, REFERENCE_MS + HORIZON_MS) !== undefined) return;
    const cause = this.#wall.count(REFERENCE_MS, REFERENCE_MS + HORIZON_MS) === 0
      ? "that day of month never occurs in that month"
      : `the clocks in ${this.#zone} always skip that time`;
    throw cronError(expression, `it can never fire, because ${cause}`);
  }

  next(afterMs: number): number {
    return this.#first(afterMs + 1, afterMs + HORIZON_MS) ?? this.#noSlot("after", afterMs);
  }

  previous(atOrBeforeMs: number): number {
    return this.#last(atOrBeforeMs - HORIZON_MS, atOrBeforeMs + 1) ?? this.#noSlot("before", atOrBeforeMs);
  }

  count(afterMs: number, untilMs: number): number {
    let total = 0;
    for (let fromMs = afterMs + 1; fromMs <= untilMs;) {
      const span = offsetSpanAt(this.#zone, fromMs);
      if (fromMs === span.startMs && this.#firesAtEndOfGap(span)) total++;
      total += this.#wall.count(...this.#readings(span, fromMs, untilMs + 1));
      fromMs = span.endMs;
    }
    return total;
  }

  shortestGapMs(): number {
    return this.#shortestGapMs ??= this.#wall.shortestGapMs(REFERENCE_MS, REFERENCE_MS + 2 * HORIZON_MS);
  }

  #first(fromMs: number, untilMs: number): number | undefined {
    while (fromMs < untilMs) {
      const span = offsetSpanAt(this.#zone, fromMs);
      if (fromMs === span.startMs && this.#firesAtEndOfGap(span)) return span.startMs;
      const readingMs = this.#wall.first(...this.#readings(span, fromMs, untilMs));
      if (readingMs !== undefined) return readingMs - span.offsetMs;
      fromMs = span.endMs;
    }
  }

  #last(fromMs: number, untilMs: number): number | undefined {
    while (fromMs < untilMs) {
      const span = offsetSpanAt(this.#zone, untilMs - 1);
      const readingMs = this.#wall.last(...this.#readings(span, fromMs, untilMs));
      if (readingMs !== undefined) return readingMs - span.offsetMs;
      if (fromMs <= span.startMs && this.#firesAtEndOfGap(span)) return span.startMs;
      untilMs = span.startMs;
    }
  }

  /** The readings that can fire in the part of a span within a range. A fixed time does not fire on its repeat. */
  #readings(span: OffsetSpan, fromMs: number, untilMs: number): [fromMs: number, untilMs: number] {
    const startOffsetMs = this.#fixedTime ? Math.max(span.offsetMs, span.priorOffsetMs) : span.offsetMs;
    return [
      Math.max(fromMs + span.offsetMs, span.startMs + startOffsetMs),
      Math.min(untilMs, span.endMs) + span.offsetMs,
    ];
  }

  /** Whether skipped fixed times add a slot at the start of a span. They share a slot that is there anyway. */
  #firesAtEndOfGap(span: OffsetSpan): boolean {
    if (!this.#fixedTime || span.offsetMs <= span.priorOffsetMs) return false;
    const gapEndMs = span.startMs + span.offsetMs;
    const latestMs = this.#wall.last(span.startMs + span.priorOffsetMs, gapEndMs + 1);
    return latestMs !== undefined && latestMs < gapEndMs;
  }

  #noSlot(side: "before" | "after", atMs: number): never {
    const at = new Date(atMs).toISOString();
    throw invalid(`Cannot find a slot of ${quote(this.#expression)} ${side} ${at}: there is none within 40 years`);
  }
}
