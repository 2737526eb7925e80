import { raiseAlerts } from "../alerts/raise.ts";
import type { LoopDraft } from "../loops/draft.ts";
import { isTurnTaken } from "../loops/loop.ts";
import { delayAfterRunMs } from "../schedules/slots.ts";

/** The last step of every decision. */
export function settle(draft: LoopDraft): void {
  settleRuns(draft);
  raiseAlerts(draft);
}

/**
 * Draws the consequences of whatever changed in a draft: the next run in line gets its turn, a schedule that
 * waited for a run goes on, and a one-off with nothing left stops.
 */
export function settleRuns(draft: LoopDraft): void {
  const { loop } = draft;
  if (loop.open.parked > 0 && !isTurnTaken(loop)) {
    const waiting = draft.openRuns().find((run) => run.waits === "parked");
    if (waiting) draft.update(waiting, { waits: undefined });
  }
  if (loop.status !== "active" || loop.nextRunAt !== undefined || loop.open.slots > 0) return;
  if (loop.schedule.type === "boot") return;
  const delayMs = delayAfterRunMs(loop.schedule);
  if (delayMs === undefined) loop.status = "stopped";
  else loop.nextRunAt = Math.max(draft.now, loop.lastSlotAt ?? 0) + delayMs;
}
