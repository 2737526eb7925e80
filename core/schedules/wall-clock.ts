import type { CronFields } from "./cron-fields.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "./duration.ts";

/**
 * The wall-clock readings that cron fields match, in no zone. A reading is the epoch ms it would be in UTC, and every
 * range includes its start and excludes its end. A day's slots are numbered, so nothing here walks slot by slot.
 */
export class WallClockSlots {
  readonly #fields: CronFields;
  readonly #slotsPerDay: number;

  constructor(fields: CronFields) {
    this.#fields = fields;
    this.#slotsPerDay = fields.hours.length * fields.minutes.length * fields.seconds.length;
  }

  /** The earliest matching reading in the range. */
  first(fromMs: number, untilMs: number): number | undefined {
    for (let dayMs = startOfDay(fromMs); dayMs < untilMs; dayMs += DAY_MS) {
      if (!this.#matchesDay(dayMs)) continue;
      const slot = this.#slotsBefore(fromMs - dayMs);
      if (slot < this.#slotsBefore(untilMs - dayMs)) return dayMs + this.#timeOfSlot(slot);
    }
  }

  /** The latest matching reading in the range. */
  last(fromMs: number, untilMs: number): number | undefined {
    for (let dayMs = startOfDay(untilMs); dayMs + DAY_MS > fromMs; dayMs -= DAY_MS) {
      if (!this.#matchesDay(dayMs)) continue;
      const slot = this.#slotsBefore(untilMs - dayMs) - 1;
      if (slot >= this.#slotsBefore(fromMs - dayMs)) return dayMs + this.#timeOfSlot(slot);
    }
  }

  /** How many readings in the range match. */
  count(fromMs: number, untilMs: number): number {
    let total = 0;
    for (let dayMs = startOfDay(fromMs); fromMs < untilMs && dayMs < untilMs; dayMs += DAY_MS) {
      if (this.#matchesDay(dayMs)) total += this.#slotsBefore(untilMs - dayMs) - this.#slotsBefore(fromMs - dayMs);
    }
    return total;
  }

  /** The smallest distance between two matching readings, judging days by those in the range. */
  shortestGapMs(fromMs: number, untilMs: number): number {
    const { seconds, minutes, hours } = this.#fields;
    const levels: [number[], number][] = [[seconds, SECOND_MS], [minutes, MINUTE_MS], [hours, HOUR_MS]];
    let gapMs = Infinity;
    // A step in one field goes from the last value of every finer field to its first, which shortens it by their spread.
    let spreadMs = 0;
    for (const [values, unitMs] of levels) {
      const steps = values.slice(1).map((value, index) => value - values[index]!);
      gapMs = Math.min(gapMs, Math.min(...steps) * unitMs - spreadMs);
      spreadMs += (values.at(-1)! - values[0]!) * unitMs;
    }
    let previousDayMs = -Infinity;
    for (let dayMs = startOfDay(fromMs); dayMs < untilMs && gapMs > DAY_MS - spreadMs; dayMs += DAY_MS) {
      if (!this.#matchesDay(dayMs)) continue;
      gapMs = Math.min(gapMs, dayMs - previousDayMs - spreadMs);
      previousDayMs = dayMs;
    }
    return gapMs;
  }

  #matchesDay(dayMs: number): boolean {
    const { days, months, weekdays, eitherDay } = this.#fields;
    const date = new Date(dayMs);
    if (!months.includes(date.getUTCMonth() + 1)) return false;
    const byDate = days.includes(date.getUTCDate());
    const byWeekday = weekdays.includes(date.getUTCDay());
    return eitherDay ? byDate || byWeekday : byDate && byWeekday;
  }

  #slotsBefore(sinceMidnightMs: number): number {
    if (sinceMidnightMs <= 0) return 0;
    if (sinceMidnightMs >= DAY_MS) return this.#slotsPerDay;
    const { seconds, minutes, hours } = this.#fields;
    const hour = Math.floor(sinceMidnightMs / HOUR_MS);
    const minute = Math.floor(sinceMidnightMs % HOUR_MS / MINUTE_MS);
    const inMinute = minutes.includes(minute) ? countBelow(seconds, sinceMidnightMs % MINUTE_MS / SECOND_MS) : 0;
    const inHour = hours.includes(hour) ? countBelow(minutes, minute) * seconds.length + inMinute : 0;
    return countBelow(hours, hour) * minutes.length * seconds.length + inHour;
  }

  #timeOfSlot(slot: number): number {
    const { seconds, minutes, hours } = this.#fields;
    const minuteSlot = Math.floor(slot / seconds.length);
    return hours[Math.floor(minuteSlot / minutes.length)]! * HOUR_MS +
      minutes[minuteSlot % minutes.length]! * MINUTE_MS + seconds[slot % seconds.length]! * SECOND_MS;
  }
}

function startOfDay(readingMs: number): number {
  return Math.floor(readingMs / DAY_MS) * DAY_MS;
}

function countBelow(ascending: number[], limit: number): number {
  const index = ascending.findIndex((value) => value >= limit);
  return index < 0 ? ascending.length : index;
}
