import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { decide } from "../decide.ts";
import { isLoopsError } from "../errors.ts";
import { list, reference } from "../fields.ts";
import type { Store } from "../ports.ts";
import { settle } from "../work/settle.ts";
import { draftWithOpenRuns } from "./change.ts";
import type { LoopDraft } from "./draft.ts";
import { checkNotArchived, findLoop } from "./find.ts";
import { labelsSchema, normalizeLabels } from "./labels.ts";
import { type Loop, LOOP_STATUSES } from "./loop.ts";
import { end, releaseParts, resume } from "./status.ts";

const LOOPS_PER_PAGE = 1000;

/** How much an internal loop holds back: the open work items that it counts, or else its waiting workflow runs. */
export function waitingIn({ routing, open }: Loop): number {
  return routing && "counts" in routing ? routing.counts.open : open.held;
}

async function heldInternalLoops(store: Store): Promise<Loop[]> {
  const held: Loop[] = [];
  for (let after: string | undefined = ""; after !== undefined;) {
    const page: Loop[] = await store.loops.list({ internal: "only", status: "stopped" }, {
      limit: LOOPS_PER_PAGE,
      after,
    });
    held.push(...page.filter((loop) => loop.held));
    after = page.at(-1)?.id;
  }
  return held;
}

/** Resumes a held loop from now. One whose time ran out meanwhile ends instead. */
function release(draft: LoopDraft): void {
  releaseParts(draft);
  if (draft.loop.internal) {
    draft.loop.held = undefined;
    for (const run of draft.openRuns()) if (run.waits === "held") draft.update(run, { waits: undefined });
    return;
  }
  try {
    resume(draft);
  } catch (error) {
    if (!isLoopsError(error, "LOOP_FINISHED")) throw error;
    end(draft, (draft.loop.expiresAt ?? Infinity) <= draft.now ? "expired" : "stopped");
  }
  settle(draft);
}

/**
 * Takes in a loop from elsewhere, whose old scheduler may still run. If it was active it becomes held: paused until
 * it is activated, owing nothing for the time between. Its queued runs wait too. A loop that the store does not have
 * yet is drafted from version 0.
 */
export function arrive(draft: LoopDraft, { activate }: { activate: boolean }): void {
  const { loop } = draft;
  if (loop.status === "active") Object.assign(loop, { status: "paused", held: true });
  for (const run of draft.openRuns()) if (run.status === "queued") draft.update(run, { waits: "held" });
  if (loop.internal && waitingIn(loop) > 0) loop.held = true;
  if (activate && loop.held && loop.archivedAt === undefined) release(draft);
}

export const activateLoops = capability({
  summary: "Resume from now the loops that an import, restore or transfer left held: all, or those named or labelled",
  access: "write",
  route: "POST /v1/loops/activate",
  input: () => z.partial(z.strictObject({ ids: list(reference(), 1000), labels: labelsSchema() })),
  output: () =>
    z.object({ loops: z.array(z.object({ id: z.string(), name: z.string(), status: z.enum(LOOP_STATUSES) })) }),
  handler: (context, input) =>
    decide(context, async (store, now) => {
      const labels = normalizeLabels(input.labels ?? []);
      const candidates: Loop[] = input.ids
        ? await Promise.all(input.ids.map((id) => findLoop(store, id)))
        : await store.loops.list({ status: "paused", archived: false, labels }, { limit: Number.MAX_SAFE_INTEGER });
      // Work items and workflow runs have no loop that a user could name.
      if (!input.ids && labels.length === 0) candidates.push(...await heldInternalLoops(store));
      const drafts = [];
      for (const loop of new Map(candidates.map((loop) => [loop.id, loop])).values()) {
        checkNotArchived(loop);
        if (!loop.held || !labels.every((label) => loop.labels.includes(label))) continue;
        const draft = await draftWithOpenRuns(store, loop, now);
        release(draft);
        draft.loop.updatedAt = now;
        drafts.push(draft);
      }
      return {
        changes: drafts.flatMap((draft) => draft.decision()),
        answer: {
          loops: drafts.filter(({ loop }) => !loop.internal).map(({ loop: { id, name, status } }) => ({
            id,
            name,
            status,
          })),
        },
      };
    }),
});
