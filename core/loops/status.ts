import { LoopsError, quote } from "../errors.ts";
import { iso } from "../fields.ts";
import { closeRun } from "../runs/close.ts";
import { firstSlot, slotAfter, slotsUntil } from "../schedules/slots.ts";
import { skipSlots } from "../work/skip.ts";
import type { LoopDraft } from "./draft.ts";

/** Records the slots that came due and that no scheduler reached, before the schedule is set aside. */
export function writeOffDueSlots(draft: LoopDraft, cause: string): void {
  const { loop } = draft;
  if (loop.status !== "active") return;
  const due = slotsUntil(loop.schedule, loop.nextRunAt, Math.min(draft.now, (loop.expiresAt ?? Infinity) - 1));
  if (!due) return;
  skipSlots(draft, due, "missed", `Not started before ${cause}`);
  loop.nextRunAt = slotAfter(loop.schedule, due.last);
}

/** Starts the schedule afresh from now, never at or before a slot that already has a record. */
export function restartSchedule({ loop, now }: LoopDraft): void {
  if (loop.schedule.type === "boot") {
    Object.assign(loop, { nextRunAt: undefined, armedAt: now });
    return;
  }
  const lastSlotAt = loop.lastSlotAt ?? -Infinity;
  loop.nextRunAt = Math.max(firstSlot(loop.schedule, Math.max(now, lastSlotAt)), lastSlotAt + 1);
}

/** Stops making slots and holds the queued ones. Running and manual runs go on. */
export function pause(draft: LoopDraft): void {
  const { loop } = draft;
  loop.held = undefined;
  if (loop.status === "paused") return;
  writeOffDueSlots(draft, "the loop was paused");
  loop.status = "paused";
  for (const run of draft.openRuns()) {
    if (run.status === "queued" && run.trigger === "schedule") draft.update(run, { waits: "held" });
  }
}

/** Ends the schedule and cancels the queued slots and retries. Running and manual runs go on. */
export function end(draft: LoopDraft, status: "stopped" | "expired"): void {
  const cause = status === "stopped" ? "the loop was stopped" : "the loop expired";
  writeOffDueSlots(draft, cause);
  draft.loop.status = status;
  draft.loop.held = undefined;
  draft.loop.nextRunAt = undefined;
  for (const run of draft.openRuns()) {
    if (run.status === "queued" && (run.trigger === "schedule" || run.attempt > 1)) {
      closeRun(draft, run, { status: "cancelled", error: `Not started before ${cause}` });
    }
  }
}

/** Lets the steps and turns go on that a transfer held in the middle of their run. */
export function releaseParts(draft: LoopDraft): void {
  for (const run of draft.openRuns({ parts: true })) {
    if (run.parents && run.waits === "held") draft.update(run, { waits: undefined });
  }
}

/** Makes a loop active from now: time spent paused owes nothing. Also closes its breaker. */
export function resume(draft: LoopDraft): void {
  const { loop, now } = draft;
  loop.tripped = undefined;
  loop.failuresInRow = 0;
  releaseParts(draft);
  if (loop.status === "active") return;
  const refuse = (reason: string) => new LoopsError("LOOP_FINISHED", `Cannot resume ${quote(loop.name)}: ${reason}`);
  if (loop.expiresAt !== undefined && loop.expiresAt <= now) {
    throw refuse(`it expired at ${iso(loop.expiresAt)}; change or clear its expiry first`);
  }
  if (loop.schedule.type === "once") {
    if (loop.nextRunAt === undefined && loop.open.slots === 0) {
      if (Date.parse(loop.schedule.at) <= Math.max(now, loop.lastSlotAt ?? 0)) {
        throw refuse("its only run is over; give it a new time, or run it now");
      }
      restartSchedule(draft);
    } else if (loop.nextRunAt !== undefined && loop.nextRunAt < now) {
      // It has no later slot to show what became of it, so it gets a record.
      skipSlots(draft, slotsUntil(loop.schedule, loop.nextRunAt, now)!, "missed", "Due while the loop was paused");
      loop.nextRunAt = undefined;
    }
  } else if (loop.schedule.type === "boot") restartSchedule(draft);
  else if (loop.nextRunAt === undefined) {
    if (loop.open.slots === 0 || slotAfter(loop.schedule, now) !== undefined) restartSchedule(draft);
  } else if (loop.nextRunAt <= now) {
    const passed = slotsUntil(loop.schedule, loop.nextRunAt, now)!;
    loop.nextRunAt = slotAfter(loop.schedule, passed.last) ?? firstSlot(loop.schedule, now);
    const stale = loop.catchUp === "all"
      ? []
      : draft.openRuns().filter((run) => run.waits === "held" && run.trigger === "schedule" && run.attempt === 1);
    for (const run of stale) {
      closeRun(draft, run, { status: "skipped", reason: "missed", error: "A later slot passed during the pause" });
    }
  }
  if (loop.successesInRow >= (loop.expiresAfterRuns ?? Infinity)) loop.successesInRow = 0;
  loop.status = "active";
  loop.held = undefined;
  for (const run of draft.openRuns()) if (run.waits === "held") draft.update(run, { waits: undefined });
}
