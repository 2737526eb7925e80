import type { Clock } from "../ports.ts";
import { BACKSTOP_MS } from "../wait.ts";

/** The scheduler reads the database at least once per backstop, so a longer silence is a stall or a clock step. */
const STALL_MS = 3 * BACKSTOP_MS;

/** Knows since when a server and its database have worked without a break. */
export class Reachability {
  readonly #clock: Clock;
  #since = 0;
  #confirmedAt = -Infinity;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Whether the last word from the database was good, and is recent. */
  get unbroken(): boolean {
    return Math.abs(this.#clock.now() - this.#confirmedAt) < STALL_MS;
  }

  /** The database has just answered. */
  confirm(): void {
    this.#since = this.since();
    this.#confirmedAt = this.#clock.now();
  }

  /** The database has just failed to answer. */
  lose(): void {
    this.#confirmedAt = -Infinity;
  }

  /** The start of the present unbroken stretch, or now if there is none. */
  since(): number {
    return this.unbroken ? this.#since : this.#clock.now();
  }
}
