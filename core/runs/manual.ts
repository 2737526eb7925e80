import * as z from "zod/mini";
import { decide } from "../decide.ts";
import { LoopsError, messageOf, quote } from "../errors.ts";
import { MAX_WAIT_MS } from "../fields.ts";
import { draftWithOpenRuns } from "../loops/change.ts";
import { LoopDraft } from "../loops/draft.ts";
import type { Loop } from "../loops/loop.ts";
import type { Context, Store } from "../ports.ts";
import type { Decision } from "../records.ts";
import { checkRunnerOnline } from "../runners/runner.ts";
import { stopRun } from "../work/parts.ts";
import { queueOf } from "../work/queue.ts";
import { settle } from "../work/settle.ts";
import { findRun } from "./find.ts";
import { awaitEnd } from "./follow.ts";
import { isOpen, type Run } from "./run.ts";

const MAX_QUEUED_RUNS = 100_000;
/** Someone waits for this run, so it must not start by surprise hours later. */
const UNCLAIMED_PATIENCE_MS = 120_000;

/** How a run that someone asks for is started. */
export const manualModeFields = () => ({
  mode: z.enum(["schedule", "execute"]),
  /** False returns an executing run at once, for a caller that follows it by id. */
  wait: z._default(z.boolean(), true),
});

/** The circumstances of a manual run. */
export interface ManualRequest {
  now: number;
  attended?: boolean;
  /** The calling process's own worker. */
  workerId?: string;
}

/** A manual run, and the changes that queue it. */
export interface ManualPlan {
  run: Run;
  changes: Decision;
}

/** Plans a run of a loop outside its schedule, under its overlap policy. */
export async function queueManualRun(
  store: Store,
  loop: Loop,
  { now, attended, workerId }: ManualRequest,
  fields: Partial<Run> = {},
): Promise<ManualPlan> {
  const busy = (reason: string) => new LoopsError("LOOP_BUSY", `Cannot run ${quote(loop.name)} now: ${reason}`);
  if (attended && loop.overlap === "skip" && loop.open.running > 0) {
    throw busy("it is already running, and its overlap policy is skip");
  }
  if (loop.open.ready + loop.open.parked >= MAX_QUEUED_RUNS) throw busy(`${MAX_QUEUED_RUNS} of its runs are queued`);
  if (attended && !workerId) await checkRunnerOnline(store, loop, now);
  const draft = loop.overlap === "replace" ? await draftWithOpenRuns(store, loop, now) : new LoopDraft(loop, now);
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
    attended,
    leaseExpiresAt: attended && !workerId ? now + UNCLAIMED_PATIENCE_MS : undefined,
    ...fields,
  });
  settle(draft);
  return { run, changes: draft.decision() };
}

/** Commits a manual run. To execute it, an embedded application lends its own process, and a server needs a runner. */
export async function startManually(
  context: Context,
  { mode, wait }: { mode: "schedule" | "execute"; wait: boolean },
  plan: (store: Store, request: ManualRequest) => Promise<ManualPlan>,
): Promise<Run> {
  const attended = mode === "execute" || undefined;
  const host = attended && context.host;
  await host?.recover();
  const worker = await host?.openWorker();
  let run = await decide(context, async (store, now) => {
    const { run, changes } = await plan(store, { now, attended, workerId: worker?.id });
    return { changes, answer: { ...run, job: undefined } as Run };
  }).finally(() => {
    worker?.work("reserved").catch((error) => context.warn(`Cannot execute the run: ${messageOf(error)}`));
  });
  if (!attended || !wait) return run;
  run = await findRun(context.store, run.id);
  while (isOpen(run) && !context.signal?.aborted) run = await awaitEnd(context, run, MAX_WAIT_MS);
  return run;
}
