import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { decide } from "../decide.ts";
import { LoopsError, messageOf, quote } from "../errors.ts";
import { MAX_WAIT_MS, reference } from "../fields.ts";
import { draftWithOpenRuns } from "../loops/change.ts";
import { LoopDraft } from "../loops/draft.ts";
import { checkNotArchived, findLoop } from "../loops/find.ts";
import type { Context } from "../ports.ts";
import { checkRunnerOnline } from "../runners/runner.ts";
import { queueOf } from "../work/queue.ts";
import { settle } from "../work/settle.ts";
import { stopRun } from "./close.ts";
import { findRun } from "./find.ts";
import { awaitEnd } from "./follow.ts";
import { isOpen } from "./run.ts";
import { runSchema, type RunView, runView } from "./view.ts";

const MAX_QUEUED_RUNS = 100_000;
/** Someone waits for this run, so it must not start by surprise hours later. */
const UNCLAIMED_PATIENCE_MS = 120_000;

function queueManualRun(context: Context, id: string, attended: boolean, workerId?: string): Promise<RunView> {
  return decide(context, async (store, now) => {
    const loop = await findLoop(store, id);
    checkNotArchived(loop);
    const busy = (reason: string) => new LoopsError("LOOP_BUSY", `Cannot run ${quote(loop.name)} now: ${reason}`);
    if (attended && loop.overlap === "skip" && loop.open.running > 0) {
      throw busy("it is already running, and its overlap policy is skip");
    }
    if (loop.open.ready + loop.open.parked >= MAX_QUEUED_RUNS) throw busy(`${MAX_QUEUED_RUNS} of its runs are queued`);
    if (attended && !workerId) await checkRunnerOnline(store, loop, now);
    const replaces = loop.overlap === "replace";
    const draft = replaces ? await draftWithOpenRuns(store, loop, now) : new LoopDraft(loop, now);
    for (const run of draft.openRuns()) {
      // A slot that has not started is still owed: a manual run never uses one up.
      if (run.status === "running" || run.trigger === "manual") stopRun(draft, run, "Replaced by a manual run");
    }
    const run = draft.add({
      status: "queued",
      trigger: "manual",
      scheduledFor: now,
      readyAt: now,
      queue: queueOf(loop, workerId),
      workerId,
      attended: attended || undefined,
      leaseExpiresAt: attended && !workerId ? now + UNCLAIMED_PATIENCE_MS : undefined,
    });
    settle(draft);
    return { changes: draft.decision(), answer: runView(run) };
  });
}

async function startExecution(context: Context, id: string): Promise<RunView> {
  const { host } = context;
  if (!host) return await queueManualRun(context, id, true);
  await host.recover();
  const worker = await host.openWorker();
  try {
    return await queueManualRun(context, id, true, worker.id);
  } finally {
    worker.work("reserved").catch((error) => context.warn(`Cannot execute the run: ${messageOf(error)}`));
  }
}

export const runNow = capability({
  summary: "Run a loop once outside its schedule: queue the run, or execute it and return it finished",
  access: "write",
  route: "POST /v1/loops/{id}/run-now",
  input: () =>
    z.strictObject({
      id: reference(),
      mode: z.enum(["schedule", "execute"]),
      /** False returns an executing run at once, for a caller that follows it by id. */
      wait: z._default(z.boolean(), true),
    }),
  output: () => z.object({ run: runSchema() }),
  async handler(context, { id, mode, wait }) {
    if (mode === "schedule") return { run: await queueManualRun(context, id, false) };
    const started = await startExecution(context, id);
    if (!wait) return { run: started };
    let run = await findRun(context.store, started.id);
    while (isOpen(run) && !context.signal?.aborted) run = await awaitEnd(context, run, MAX_WAIT_MS);
    return { run: runView(run) };
  },
});
