import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { integer, MAX_WAIT_MS } from "../fields.ts";
import { waitUntil } from "../wait.ts";
import { openQueues } from "./pass.ts";
import { claimantOf, workerSchema } from "./protocol.ts";

export const awaitWork = capability({
  summary: "Wait until an exchange would have something for this worker; claims nothing",
  access: "runner",
  route: "POST /v1/work/await",
  input: () =>
    z.strictObject({
      worker: workerSchema(),
      waitMs: integer(0, MAX_WAIT_MS),
    }),
  output: () => z.object({ ready: z.boolean() }),
  async handler(context, { worker, waitMs }) {
    const { work } = context.store;
    const claimant = claimantOf(context.actor, worker);
    const schedules = worker.schedules && !context.actor.runner;
    const held = worker.holding;
    const topics = schedules ? ["loops", "queue"] as const : ["queue"] as const;
    const ready = await waitUntil(context, { topics, waitMs }, async () => {
      const [heads, wakeAt, assignments] = await Promise.all([
        work.queueHeads(),
        schedules ? work.nextWakeAt() : undefined,
        held.length > 0 || worker.scope === "reserved" ? work.assignments(claimant.workerId) : undefined,
      ]);
      const mayGoOn = new Set(assignments?.filter(({ mustStop }) => !mustStop).map(({ id }) => id));
      if (held.some((id) => !mayGoOn.has(id))) return 0;
      // Its one run is over, perhaps cancelled while it waited for its turn.
      if (worker.scope === "reserved" && assignments!.length === 0) return 0;
      return Math.min(openQueues(heads, claimant)[0]?.readyAt ?? Infinity, wakeAt ?? Infinity);
    });
    return { ready };
  },
});
