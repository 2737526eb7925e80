import * as z from "zod/mini";
import { forfeit } from "../budgets/forfeit.ts";
import { LEDGER_ID } from "../budgets/ledger.ts";
import { capability } from "../capability.ts";
import { decide, earlierAnswer } from "../decide.ts";
import { LoopsError, quote } from "../errors.ts";
import { reference } from "../fields.ts";
import type { Store } from "../ports.ts";
import { remove, type Versioned } from "../records.ts";
import { closeRun } from "../runs/close.ts";
import { pruneLoop } from "../runs/prune.ts";
import { changeLoop } from "./change.ts";
import { checkNameFree } from "./definition.ts";
import type { LoopDraft } from "./draft.ts";
import { checkNotArchived, findLoop } from "./find.ts";
import { end, pause, resume } from "./status.ts";
import { loopAnswer } from "./view.ts";

/** The newest runs go in the same commit as their loop, so a short history goes whole or not at all. */
const RUNS_DELETED_LAST = 20;

const byReference = () => z.strictObject({ id: reference() });

/** Moves an unarchived loop to the status that a user asks for. */
export function setStatus(draft: LoopDraft, status: "active" | "paused" | "stopped" | "expired"): void {
  checkNotArchived(draft.loop);
  if (status === "active") resume(draft);
  else if (status === "paused") pause(draft);
  else end(draft, status);
}

function action(verb: string, summary: string, change: (draft: LoopDraft, store: Store) => void | Promise<void>) {
  return capability({
    summary,
    access: "write",
    route: `POST /v1/loops/{id}/${verb}`,
    input: byReference,
    output: loopAnswer,
    handler: (context, { id }) => changeLoop(context, id, change),
  });
}

export const pauseLoop = action("pause", "Pause a loop", (draft) => setStatus(draft, "paused"));

export const resumeLoop = action(
  "resume",
  "Resume a loop from now, and close its breaker",
  (draft) => setStatus(draft, "active"),
);

export const stopLoop = action("stop", "End a loop's schedule", (draft) => setStatus(draft, "stopped"));

/** Hides a loop, and remembers its status. */
export function archive(draft: LoopDraft): void {
  const { loop } = draft;
  if (loop.archivedAt !== undefined) return;
  loop.archivedFromStatus = loop.status;
  if (loop.status === "active") pause(draft);
  loop.archivedAt = draft.now;
  for (const run of draft.openRuns()) {
    if (run.status === "queued" && run.trigger === "manual") {
      closeRun(draft, run, { status: "cancelled", error: "Not started before the loop was archived" });
    }
  }
}

/** Brings back an archived loop whose name is free. */
export function unarchive(draft: LoopDraft): void {
  const { loop, now } = draft;
  const wasActive = loop.archivedFromStatus === "active" && loop.status === "paused";
  loop.archivedAt = loop.archivedFromStatus = undefined;
  if (!wasActive) return;
  if ((loop.expiresAt ?? Infinity) <= now) end(draft, "expired");
  else resume(draft);
}

export const archiveLoop = action("archive", "Hide a loop and free its name, keeping its history", archive);

export const unarchiveLoop = action("unarchive", "Bring an archived loop back as it was", async (draft, store) => {
  if (draft.loop.archivedAt === undefined) return;
  await checkNameFree(store, draft.loop.name, draft.loop.id);
  unarchive(draft);
});

async function findDeletable(store: Store, id: string): Promise<Versioned> {
  // A damaged loop can be named only by its id. Nothing can end its runs, so they do not hold it back.
  const { damagedVersion } = id.length === 32 ? await store.lookUp("loops", id) : {};
  if (damagedVersion !== undefined) return { id, version: damagedVersion };
  const loop = await findLoop(store, id);
  const [ledger] = loop.open.running > 0 ? await store.get("ledgers", [LEDGER_ID]) : [];
  if (Object.values(ledger?.reservations ?? {}).some(({ loopId }) => loopId === loop.id)) {
    const cause = "an agent of it is running and has not been charged; cancel it first";
    throw new LoopsError("LOOP_BUSY", `Cannot delete ${quote(loop.name)}: ${cause}`);
  }
  return loop;
}

export const deleteLoop = capability({
  summary: "Delete a loop with its runs and their output, stopping those that are running",
  access: "delete",
  route: "DELETE /v1/loops/{id}",
  input: byReference,
  output: () => z.object({ deleted: z.boolean() }),
  async handler(context, { id }) {
    // Once the rows are gone, nothing would lead to the processes that a dead worker left.
    await context.host?.recover();
    // By the time of a repeat, the name may be another loop's.
    const earlier = await earlierAnswer<{ deleted: boolean }>(context, context.store);
    if (earlier) return earlier.answer;
    const { id: loopId } = await findDeletable(context.store, id);
    await pruneLoop(context.store, loopId, { keep: RUNS_DELETED_LAST });
    return decide(context, async (store, now) => ({
      changes: [remove("loops", await findDeletable(store, loopId)), ...await forfeit(store, loopId, now)],
      answer: { deleted: true },
    }));
  },
});
