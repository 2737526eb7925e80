import { decide } from "../decide.ts";
import type { Context } from "../ports.ts";
import { isOpen, type Run } from "../runs/run.ts";
import { orphan } from "../work/abandon.ts";
import { stopRun } from "../work/parts.ts";
import { settle } from "../work/settle.ts";
import { draftWithOpenRuns } from "./change.ts";
import type { LoopDraft } from "./draft.ts";
import { arrive, waitingIn } from "./held.ts";
import type { Loop } from "./loop.ts";

const LOOPS_AT_ONCE = 500;
const CAUSE = "It was under way when the backup was taken, so its outcome is unknown";

/** What became of the loops and runs of a restored store. */
export interface Arrival {
  held: number;
  active: number;
  /** Work items and queued workflow runs, which are held too. */
  heldItems: number;
  /** Runs that were under way. They may have finished since, so they are not tried again. */
  cancelledRuns: number;
}

/** Whether a run would go on by itself. One that only waits for a person does not, and a queued root can be held. */
function goesOn(run: Run): boolean {
  if (run.status === "queued") return Boolean(run.parents || run.workerId);
  return run.claimToken !== undefined || run.leaseExpiresAt !== undefined;
}

function cancelRunsUnderWay(draft: LoopDraft): number {
  const runs = draft.openRuns({ parts: true });
  const roots = new Set(runs.filter(goesOn).map((run) => draft.rootOf(run)));
  for (const root of roots) stopRun(draft, root, CAUSE);
  for (const run of runs) if (isOpen(run) && run.claimToken !== undefined) orphan(draft, run);
  return roots.size;
}

function receiveLoop(context: Context, id: string, options: { activate: boolean }): Promise<Arrival> {
  return decide(context, async (store, now) => {
    const draft = await draftWithOpenRuns(store, (await store.get("loops", [id]))[0]!, now);
    const { loop } = draft;
    const cancelledRuns = cancelRunsUnderWay(draft);
    settle(draft);
    arrive(draft, options);
    // An admitted item has a loop of its own, but is among those that the routes count.
    const isItem = loop.routing && "itemId" in loop.routing;
    const heldItems = loop.internal && loop.held && !isItem ? waitingIn(loop) : 0;
    const [held, active] = [Number(loop.held === true && !loop.internal), Number(loop.status === "active")];
    return { changes: draft.decision(), answer: { held, active, heldItems, cancelledRuns } };
  });
}

/** Makes a store that has just been restored start nothing by itself: its old scheduler may still run. */
export async function receiveRestored(context: Context, options: { activate: boolean }): Promise<Arrival> {
  const total: Arrival = { held: 0, active: 0, heldItems: 0, cancelledRuns: 0 };
  for (let after: string | undefined = ""; after !== undefined;) {
    const loops: Loop[] = await context.store.loops.list({ internal: true }, { limit: LOOPS_AT_ONCE, after });
    const live = loops.filter((loop) =>
      loop.status === "active" || loop.held || loop.routing || Object.values(loop.open).some(Boolean)
    );
    for (const arrival of await Promise.all(live.map(({ id }) => receiveLoop(context, id, options)))) {
      for (const key of ["held", "active", "heldItems", "cancelledRuns"] as const) total[key] += arrival[key];
    }
    after = loops.at(-1)?.id;
  }
  return total;
}
