import { charge } from "../budgets/charge.ts";
import { readLedger } from "../budgets/ledger.ts";
import type { LoopDraft } from "../loops/draft.ts";
import type { Context } from "../ports.ts";
import { closeRun } from "../runs/close.ts";
import type { Run } from "../runs/run.ts";
import { inBatch } from "./batch.ts";
import { finish } from "./parts.ts";

const LOST_PER_ROUND = 256;

/** Ends lost runs with the workflows and goals that they were part of, which cannot go on without them. */
function writeOff(draft: LoopDraft, lost: ReadonlySet<string>): void {
  draft.recount();
  const runs = new Map(draft.openRuns({ parts: true }).map((run) => [run.id, run]));
  const rootOf = (run: Run): Run => {
    const parent = run.parents && runs.get(run.parents.at(-1)!);
    return parent ? rootOf(parent) : run;
  };
  for (const [root, family] of Map.groupBy(runs.values(), rootOf)) {
    const cause = family.find(({ id }) => lost.has(id));
    if (!cause) continue;
    const outcome = { status: "abandoned", error: `The record of run ${cause.id} was damaged` } as const;
    for (const run of family) charge(draft, run, undefined);
    for (const run of family) if (run.parents) closeRun(draft, run, outcome);
    if (root.parents) continue;
    // It may have been cancelled, or have done its work, so it is not retried.
    draft.update(root, { stopCause: outcome.error, openParts: undefined });
    finish(draft, root, outcome);
  }
}

/** Abandons the unfinished runs whose record is damaged, which would hold their loop's turn and budget for ever. */
export async function writeOffLostRuns(context: Context, leasesEndedBy: number): Promise<Run[]> {
  const lost = await context.store.work.lostRuns(leasesEndedBy, LOST_PER_ROUND);
  if (lost.length === 0) return [];
  const [batch] = await inBatch(context, async (batch, store) => {
    batch.add(await store.get("loops", [...new Set(lost.map((run) => run.loopId))]));
    const { reservations } = await readLedger(store);
    for (const draft of batch.drafts()) {
      for (const run of lost.filter(({ loopId }) => loopId === draft.loop.id)) {
        const cap = reservations[run.id]?.cap;
        // With a job, the ledger is read whatever the loop runs now.
        const job = { target: draft.loop.target };
        draft.include({ ...run, loopName: draft.loop.name, job, billing: cap && { provider: "unknown", cap } });
      }
      batch.add([], await store.work.openRuns(draft.loop.id));
    }
    await batch.loadRelatedRuns();
    const ids = new Set(lost.map(({ id }) => id));
    for (const { loop } of batch.drafts()) batch.change(loop.id, (draft) => writeOff(draft, ids));
  });
  const changed = batch.drafts().filter((draft) => batch.won(draft)).flatMap((draft) => draft.changedRuns());
  return changed.filter(({ status }) => status === "abandoned");
}
