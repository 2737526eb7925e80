import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { decide } from "../decide.ts";
import { duration, text } from "../fields.ts";
import { draftWithOpenRuns } from "../loops/change.ts";
import { type Loop, startOf } from "../loops/loop.ts";
import type { Store } from "../ports.ts";
import type { Decision } from "../records.ts";
import { claimantOf, workerSchema } from "./protocol.ts";
import { queueOf, reaches } from "./queue.ts";

const PAGE = 200;

/** A loop that waits for a boot has no next slot, and those are listed first. */
async function bootLoops(store: Store): Promise<Loop[]> {
  const found: Loop[] = [];
  for (let offset = 0;; offset += PAGE) {
    const page = await store.loops.list({ status: "active", archived: false }, { limit: PAGE, offset });
    found.push(...page.filter(({ schedule }) => schedule.type === "boot"));
    if (page.length < PAGE || page.at(-1)!.nextRunAt !== undefined) return found;
  }
}

export const reportBoot = capability({
  summary: "Say when a worker's machine started, which queues its @reboot loops there, once for each boot",
  access: "runner",
  route: "POST /v1/work/boot",
  input: () =>
    z.strictObject({
      worker: z.omit(workerSchema(), { free: true, holding: true, schedules: true }),
      bootId: text(200, 1),
      /** A span, since the worker's clock may differ from this one. */
      uptimeMs: duration(0),
    }),
  output: () => z.object({ queued: z.array(z.string()) }),
  handler: (context, { worker, bootId, uptimeMs }) =>
    decide({ ...context, requestKey: undefined }, async (store, now) => {
      const claimant = claimantOf(context.actor, { ...worker, free: { command: 0, agent: 0 }, holding: [] });
      // A daemon's host name may change between its starts, but its store knows only one machine.
      const machine = claimant.isRunner ? `runner:${claimant.machineId}` : "daemon";
      const isOwed = (loop: Loop) =>
        reaches(claimant, queueOf(loop)) && !Object.values(loop.boots ?? {}).includes(bootId) &&
        // As under cron, a loop that was added or resumed since the boot waits for the next one.
        (loop.armedAt ?? loop.createdAt) <= now - uptimeMs && now < (loop.expiresAt ?? Infinity);
      const changes: Decision = [];
      const queued: string[] = [];
      for (const stored of (await bootLoops(store)).filter(isOwed)) {
        const draft = await draftWithOpenRuns(store, stored, now);
        const { loop } = draft;
        const queue = queueOf(claimant.isRunner ? { ...loop, machine: { id: claimant.machineId! } } : loop);
        loop.boots = { ...loop.boots, [machine]: bootId };
        // A run that the last boot never got to start serves for this one.
        if (
          !draft.openRuns().some((run) => run.status === "queued" && run.trigger === "schedule" && run.queue === queue)
        ) {
          const scheduledFor = loop.lastSlotAt = Math.max(now, (loop.lastSlotAt ?? 0) + 1);
          const readyAt = now + startOf(loop, scheduledFor) - scheduledFor;
          queued.push(draft.add({ status: "queued", trigger: "schedule", scheduledFor, readyAt, queue }).id);
        }
        changes.push(...draft.decision());
      }
      return { changes, answer: { queued } };
    }),
});
