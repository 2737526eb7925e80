import { correctCharge } from "../budgets/correct.ts";
import type { LoopDraft } from "../loops/draft.ts";
import { LANES } from "../loops/target.ts";
import type { Context, Store } from "../ports.ts";
import { type Decision, nextVersion, put } from "../records.ts";
import { isDue, isOpen, type Run } from "../runs/run.ts";
import { advance } from "./advance.ts";
import { type Batch, inBatch } from "./batch.ts";
import { claim, type Claimant } from "./claim.ts";
import type { Report, ReportAnswer, Task } from "./protocol.ts";
import type { QueueHead } from "./queries_port.ts";
import { laneOfQueue, reaches } from "./queue.ts";
import { applyResult, outcomeOf, progressOf, repeats, totalOf } from "./report.ts";
import { taskOf } from "./task.ts";

/** Bounds the time that one pass holds up the first job of a burst. */
const DUE_LOOPS_PER_PASS = 256;
const QUEUES_PER_PASS = 8;

/** What one pass should do. All of it shares one commit. */
export interface PassRequest {
  schedules?: boolean;
  claimant?: Claimant;
  /** The claimant's. */
  reports?: readonly Report[];
}

/** What a pass committed. */
export interface PassResult {
  tasks: Task[];
  /** In the order of the reports. Unset where a report lost a race. */
  answers: (ReportAnswer | undefined)[];
  skipped: string[];
  expired: string[];
  /** Another pass would find more to do. */
  more: boolean;
}

/** A report's answer, which holds once `needs` has won. */
interface Pending {
  answer: ReportAnswer;
  needs?: LoopDraft | Decision;
  /** The paid run, if it had been charged an estimate before this result came. */
  overtaken?: Run;
}

/** The queues that a worker may claim from and has room for, longest waiting first. */
export function openQueues(heads: readonly QueueHead[], claimant: Claimant): QueueHead[] {
  return heads.filter(({ queue }) => claimant.free[laneOfQueue(queue)] > 0 && reaches(claimant, queue))
    .sort((a, b) => a.readyAt - b.readyAt);
}

function applyReport(batch: Batch, report: Report, stored: Run | undefined, workerId?: string): Pending {
  const { now } = batch;
  const { result } = report;
  if (!stored || stored.claimToken !== report.claimToken || stored.workerId !== workerId) {
    return { answer: "stale_claim" };
  }
  if (!isOpen(stored)) {
    if (result && repeats(stored, result)) return { answer: "accepted" };
    if (result && stored.status === "abandoned") {
      batch.also([
        put("lateResults", { id: stored.id, version: 1, outcome: outcomeOf(stored, result, now), createdAt: now }),
      ]);
    }
    const wasEstimated = result && stored.billing && !stored.resultDigest;
    return { answer: "run_not_running", overtaken: wasEstimated ? stored : undefined };
  }
  const { fields, changes } = progressOf(stored, report, now);
  if (!result) {
    return { answer: "accepted", needs: batch.also([put("runs", { ...nextVersion(stored), ...fields }), ...changes]) };
  }
  let answer: ReportAnswer = "accepted";
  const needs = batch.change(stored.loopId, (draft) => {
    const run = draft.include(stored);
    if (!isOpen(run)) return void (answer = "run_not_running");
    Object.assign(run, fields);
    draft.changes.push(...changes);
    applyResult(draft, run, result);
  });
  return needs ? { answer, needs } : { answer: "retry" };
}

function claimReady(batch: Batch, claimant: Claimant): [LoopDraft, Run][] {
  const free = { ...claimant.free };
  const claimed: [LoopDraft, Run][] = [];
  const tried = new Set<Run>();
  const isReady = (run: Run) =>
    run.status === "queued" && !run.waits && isDue(run, batch.now) && reaches(claimant, run.queue!);
  // A workflow that begins queues its first steps, and those are claimed in the same commit.
  for (let drafts = batch.drafts(); drafts.length > 0;) {
    const ready = drafts.flatMap((draft) => draft.openRuns({ parts: true })).filter((run) =>
      isReady(run) && !tried.has(run)
    );
    const again = new Set<LoopDraft>();
    for (const run of ready.sort((a, b) => a.readyAt! - b.readyAt! || (a.id < b.id ? -1 : 1))) {
      if (!isReady(run) || free[laneOfQueue(run.queue!)] === 0) continue;
      const lane = laneOfQueue(run.queue!);
      tried.add(run);
      batch.change(run.loopId, (draft) => {
        if (!claim(draft, run, claimant)) return void again.add(draft);
        free[lane]--;
        claimed.push([draft, run]);
      });
    }
    drafts = [...again];
  }
  return claimed;
}

async function loadReadyRuns(batch: Batch, store: Store, heads: QueueHead[], claimant: Claimant): Promise<void> {
  const queues = openQueues(heads, claimant).filter((head) => head.readyAt <= batch.now).slice(0, QUEUES_PER_PASS);
  const reads = queues.map((head) => store.work.readyRuns(head, batch.now, claimant.free[laneOfQueue(head.queue)]));
  for (const { loops, runs } of await Promise.all(reads)) batch.add(loops, runs);
}

/** Takes results, turns due slots into runs, and hands out ready runs, in one commit. */
export async function runPass(
  context: Context,
  { schedules, claimant, reports = [] }: PassRequest,
): Promise<PassResult> {
  const hasRoom = claimant !== undefined && LANES.some((lane) => claimant.free[lane] > 0);
  const [batch, { pending, claimed, due }] = await inBatch(context, async (batch, store) => {
    const [reportedRuns, heads] = await Promise.all([
      store.get("runs", reports.map((report) => report.runId)),
      hasRoom ? store.work.queueHeads() : [],
    ]);
    const reported = new Map(reportedRuns.map((run) => [run.id, run]));
    // Only this read waits for locks, and it comes first, so that two passes cannot deadlock.
    await batch.addRuns(reports.flatMap(({ runId, result }) => (result && reported.get(runId)) ?? []).filter(isOpen));
    const due = schedules ? await store.work.dueLoops(batch.now, DUE_LOOPS_PER_PASS) : [];
    batch.add(due.filter((loop) => !loop.routing));
    if (hasRoom) await loadReadyRuns(batch, store, heads, claimant);
    await batch.loadRelatedRuns();

    const pending = reports.map((report) => applyReport(batch, report, reported.get(report.runId), claimant?.workerId));
    for (const loop of due) batch.change(loop.id, advance);
    batch.settleAll();
    return { pending, due, claimed: hasRoom ? claimReady(batch, claimant) : [] };
  });
  for (const [index, { overtaken }] of pending.entries()) {
    if (overtaken) await correctCharge(context, overtaken, totalOf(reports[index]!.result!), reports[index]!.usage);
  }
  const routed = due.filter((loop) => loop.routing);
  if (routed.length > 0) await (await import("../routes/sweep.ts")).sweepFor(context, routed);
  const won = batch.drafts().filter((draft) => batch.won(draft));
  const wasActive = new Set(due.filter((loop) => loop.status === "active").map((loop) => loop.id));
  return {
    tasks: await Promise.all(
      claimed.filter(([draft]) => batch.won(draft)).map(([draft, run]) => taskOf(context, draft.loop, run)),
    ),
    answers: pending.map(({ answer, needs }) => !needs || batch.won(needs) ? answer : undefined),
    skipped: won.flatMap((draft) =>
      draft.changedRuns().filter((run) => run.status === "skipped" && !run.parents).map((run) => run.id)
    ),
    expired: won.filter(({ loop }) => loop.status === "expired" && wasActive.has(loop.id)).map(({ loop }) => loop.id),
    more: due.length === DUE_LOOPS_PER_PASS || won.length < batch.drafts().length,
  };
}
