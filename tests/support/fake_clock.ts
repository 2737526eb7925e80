import type { Clock } from "../../core/ports.ts";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Where every fake clock starts. */
export const START_MS = Date.parse("2030-01-07T00:00:00Z");

/** The instant `ms` after the start, as answers show it. */
export const at = (ms: number): string => new Date(START_MS + ms).toISOString();

/** A clock that moves only when told to, in either direction. */
export class FakeClock implements Clock {
  #nowMs = START_MS;
  readonly #timers = new Set<{ dueMs: number; callback(): void }>();

  now(): number {
    return this.#nowMs;
  }

  after(ms: number, callback: () => void): () => void {
    const timer = { dueMs: this.#nowMs + ms, callback };
    this.#timers.add(timer);
    return () => this.#timers.delete(timer);
  }

  /** Moves to `ms` after the start, and fires the timers that are then due. */
  set(ms: number): void {
    this.#nowMs = START_MS + ms;
    for (const timer of [...this.#timers]) {
      if (timer.dueMs <= this.#nowMs && this.#timers.delete(timer)) timer.callback();
    }
  }
}
