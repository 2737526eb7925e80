import type { LoopDraft } from "../loops/draft.ts";
import type { SkipReason } from "../runs/run.ts";
import type { Slots } from "../schedules/slots.ts";

/** Under catch-up `none`, a slot that is later than this does not run. */
export const LATE_MS = 60_000;

/** Accounts for a stretch of slots that will not run, in one record. */
export function skipSlots(draft: LoopDraft, slots: Slots, reason: SkipReason, error: string): void {
  draft.add({
    status: "skipped",
    trigger: "schedule",
    scheduledFor: slots.first,
    stretch: slots.count > 1 ? { slots: slots.count, lastSlotAt: slots.last } : undefined,
    reason,
    error,
    finishedAt: draft.now,
  });
  draft.loop.lastSlotAt = slots.last;
}
