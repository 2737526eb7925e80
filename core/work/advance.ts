import type { LoopDraft } from "../loops/draft.ts";
import { type Loop, startOf } from "../loops/loop.ts";
import { end } from "../loops/status.ts";
import { closeRun } from "../runs/close.ts";
import type { Run } from "../runs/run.ts";
import { slotAfter, type Slots, slotsUntil } from "../schedules/slots.ts";
import { stopRun } from "./parts.ts";
import { queueOf } from "./queue.ts";
import { skipSlots } from "./skip.ts";

const MISSED = "No scheduler was running when it was due";

function dueSlots(loop: Loop, now: number): Slots | undefined {
  const due = slotsUntil(loop.schedule, loop.nextRunAt, now);
  if (!due || startOf(loop, due.last) <= now) return due;
  // Jitter is at most one gap, so only the newest slot can still be waiting for its start.
  return slotsUntil(loop.schedule, due.first, due.last - 1);
}

function queueSlot(draft: LoopDraft, slot: number, fields: Partial<Run>): Run {
  const { loop } = draft;
  loop.lastSlotAt = slot;
  const queue = queueOf(loop);
  return draft.add({ status: "queued", trigger: "schedule", scheduledFor: slot, readyAt: draft.now, queue, ...fields });
}

/** Why the overlap policy has no room for another slot, if it has none. */
function obstacle({ overlap, open, catchUp, catchUpLimit, schedule }: Loop): string | undefined {
  // A one-off has no other slot, so it waits for a manual run to end.
  if (schedule.type === "once") return undefined;
  if (overlap === "skip" && open.running > 0) return "The previous run was still active";
  if (overlap === "skip" && catchUp !== "all" && open.slots > 0) return "The previous slot was waiting for its retry";
  const bounded = overlap === "queue" || catchUp === "all";
  if (bounded && open.ready + open.parked >= catchUpLimit) return `${catchUpLimit} runs were already waiting`;
  return undefined;
}

function runNewest(draft: LoopDraft, due: Slots): void {
  const { loop } = draft;
  const older = slotsUntil(loop.schedule, due.first, due.last - 1);
  const unstarted = loop.overlap === "queue"
    ? undefined
    : draft.openRuns().find(({ id }) => id === loop.unstartedRunId);
  // The new slot takes over the old one's place in the queue, or a busy lane would starve the loop.
  const readyAt = Math.min(unstarted?.delayedSince ?? unstarted?.readyAt ?? Infinity, draft.now);
  if (unstarted) {
    const error = `${
      unstarted.delayedBy ? "Other runs held its budget" : "It could not start"
    } until the next slot came`;
    closeRun(draft, unstarted, {
      status: "skipped",
      reason: unstarted.delayedBy ?? (unstarted.waits ? "overlap" : "missed"),
      error,
    });
  }
  if (older) skipSlots(draft, older, "missed", MISSED);
  const blocked = obstacle(loop);
  if (blocked) skipSlots(draft, { first: due.last, last: due.last, count: 1 }, "overlap", blocked);
  else loop.unstartedRunId = queueSlot(draft, due.last, { readyAt }).id;
}

function runAll(draft: LoopDraft, due: Slots): void {
  const { loop } = draft;
  const blocked = obstacle(loop);
  if (blocked) return skipSlots(draft, due, "overlap", blocked);
  const room = loop.catchUpLimit - loop.open.ready - loop.open.parked;
  let slot: number | undefined = due.first;
  for (let taken = 0; taken < Math.min(room, due.count); taken++) {
    queueSlot(draft, slot!, { inTurn: due.count > 1 || undefined });
    slot = slotAfter(loop.schedule, slot!);
  }
  const beyond = slotsUntil(loop.schedule, slot, due.last);
  if (beyond) skipSlots(draft, beyond, "missed", `Beyond the catch-up limit of ${loop.catchUpLimit}`);
}

/** Turns each due slot of a loop into a queued run or a skipped record, or expires the loop. */
export function advance(draft: LoopDraft): void {
  const { loop, now } = draft;
  if (loop.status !== "active") return;
  if ((loop.expiresAt ?? Infinity) <= now) return end(draft, "expired");
  const due = dueSlots(loop, now);
  if (!due) return;
  if (loop.overlap === "replace") {
    for (const run of draft.openRuns()) {
      stopRun(draft, run, "Replaced by a newer slot");
    }
  }
  if (loop.catchUp === "all") runAll(draft, due);
  else runNewest(draft, due);
  loop.nextRunAt = slotAfter(loop.schedule, due.last);
}
