import assert from "node:assert/strict";
import { MINUTE } from "../support/fake_clock.ts";

const ZONE = "America/New_York";

/** Shortly before New York's clocks go forward, before they go back, and before a day, week and month end in UTC. */
export const STARTS = ["2030-03-10T06:20Z", "2030-11-03T05:20Z", "2030-03-31T23:30Z"].map(Date.parse);

export const SCHEDULES = [
  { type: "interval", everyMs: 5 * MINUTE },
  { type: "interval", everyMs: 7 * MINUTE },
  { type: "interval", everyMs: 3 * MINUTE, anchor: "fixed_delay" },
  { type: "cron", expression: "*/10 * * * *", timezone: ZONE },
  { type: "cron", expression: "30 1,2 * * *", timezone: ZONE },
];

/** 01:30 and 02:30 of the days around each start. A time in the gap is the gap's end; a repeated one, its first. */
const NIGHTLY = STARTS.flatMap((start) =>
  Array.from({ length: 18 }, (_, index) => {
    const day = Temporal.Instant.fromEpochMilliseconds(start).toZonedDateTimeISO(ZONE).toPlainDate();
    const wall = day.add({ days: (index >> 1) - 2 }).toPlainDateTime({ hour: 1 + index % 2, minute: 30 });
    const first = wall.toZonedDateTime(ZONE, { disambiguation: "earlier" });
    return (first.toPlainDateTime().equals(wall) ? first : first.getTimeZoneTransition("next")!).epochMilliseconds;
  })
).sort((a, b) => a - b);

/** The slot after an instant, worked out without the scheduler's code. Unset if runs decide it. */
function gridOf({ schedule }, originMs: number) {
  if (schedule.expression?.startsWith("30")) return (ms) => NIGHTLY.find((slot) => slot > ms)!;
  if (schedule.type === "once" || schedule.anchor === "fixed_delay") return undefined;
  const [gap, origin] = schedule.type === "cron" ? [10 * MINUTE, 0] : [schedule.everyMs, originMs];
  return (ms) => origin + (Math.floor((ms - origin) / gap) + 1) * gap;
}

/** The slots that one loop owes. */
export class SlotLedger {
  #after?: (ms: number) => number;
  /** Nothing at or before this is owed any more. */
  #settledMs = 0;
  #lastAccountedMs = 0;

  /** The loop has a new schedule, or starts again. */
  restart(loop, now: number): void {
    this.#settledMs = Math.max(now, this.#lastAccountedMs);
    this.#after = gridOf(loop, loop.nextRunAt);
    if (this.#after && (loop.status === "active" || loop.nextRunAt)) {
      assert.equal(loop.nextRunAt, this.#after(this.#settledMs), "a new schedule skips a slot");
    }
  }

  /** Time spent paused owes nothing. */
  resume(now: number): void {
    this.#settledMs = Math.max(this.#settledMs, now);
  }

  /** A first attempt or a skip was recorded. It must cover the very next slots, and none that is not yet due. */
  account({ scheduledFor, stretch }, now: number): void {
    assert.ok(scheduledFor > this.#lastAccountedMs, "a slot has two accounts");
    let slot = scheduledFor;
    if (this.#after) {
      assert.equal(slot, this.#after(this.#settledMs), "a slot has no account");
      for (let count = 1; count < (stretch?.slots ?? 1); count++) slot = this.#after(slot);
      assert.equal(slot, stretch?.lastSlotAt ?? scheduledFor, "a stretch miscounts its slots");
    }
    assert.ok(slot <= now, "a slot came early");
    this.#settledMs = this.#lastAccountedMs = slot;
  }

  /** Every slot up to `ms` must have its account by now. */
  checkSettled(ms: number): void {
    assert.ok(!this.#after || this.#after(this.#settledMs) > ms, "a due slot has no account");
  }
}
