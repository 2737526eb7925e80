import { readAlertSettings } from "../alerts/alert.ts";
import { decide } from "../decide.ts";
import { LoopsError } from "../errors.ts";
import type { Context, Store } from "../ports.ts";
import type { Run } from "../runs/run.ts";
import { settle } from "../work/settle.ts";
import { LoopDraft } from "./draft.ts";
import { findLoop } from "./find.ts";
import type { Loop } from "./loop.ts";
import { type LoopView, loopView } from "./view.ts";

/** A draft that knows every unfinished run of the loop. */
export async function draftWithOpenRuns(store: Store, loop: Loop, now: number): Promise<LoopDraft> {
  const draft = new LoopDraft(loop, now);
  if (Object.values(loop.open).some((count) => count > 0)) {
    for (const run of await store.work.openRuns(loop.id)) draft.include(run);
    draft.recount();
  }
  await draft.shared.load(store, [draft]);
  // A user's change can end a trouble, or move a workflow on to its failure or its next approval.
  if (loop.alert || draft.openRuns().some((run) => run.job)) {
    draft.shared.alertFacts = { settings: await readAlertSettings(store) };
  }
  return draft;
}

/** The same, for the loop that owns a run. */
export async function draftOfRun(store: Store, run: Run, now: number): Promise<LoopDraft> {
  const [loop] = await store.get("loops", [run.loopId]);
  if (!loop) throw new LoopsError("RUN_NOT_FOUND", `Run ${run.id} was deleted`);
  return draftWithOpenRuns(store, loop, now);
}

/** Applies a user's change to one loop, and answers with the result. */
export function changeLoop(
  context: Context,
  reference: string,
  change: (draft: LoopDraft, store: Store) => void | Promise<void>,
): Promise<{ loop: LoopView }> {
  return decide(context, async (store, now) => {
    const draft = await draftWithOpenRuns(store, await findLoop(store, reference), now);
    await change(draft, store);
    draft.loop.updatedAt = now;
    settle(draft);
    return { changes: draft.decision(), answer: { loop: loopView(draft.loop) } };
  });
}
