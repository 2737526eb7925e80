import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { MAX_ROUNDS } from "../decide.ts";
import { compact, MAX_PAGE } from "../fields.ts";
import type { LoopDraft } from "../loops/draft.ts";
import type { Context, Store } from "../ports.ts";
import { isOpen, type Run } from "../runs/run.ts";
import { runSchema, runView } from "../runs/view.ts";
import { expire, orphan } from "./abandon.ts";
import { inBatch } from "./batch.ts";
import { writeOffLostRuns } from "./lost.ts";
import { workerIdPrefix, workerIdSchema } from "./protocol.ts";

/** A server that was away gives its runners this long to report before it takes any for dead. */
const GRACE_AFTER_OUTAGE_MS = 60_000;

const abandonedAnswer = () => z.object({ abandoned: z.array(runSchema()) });

/** Applies `policy` to the runs that `find` gives until none is left, and returns those that it ended. */
async function recoverAll(
  context: Context,
  policy: (draft: LoopDraft, run: Run) => void,
  find: (store: Store) => Promise<Run[]>,
): Promise<Run[]> {
  const ended: Run[] = [];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const [batch, attempts] = await inBatch(context, async (batch, store) => {
      // Outermost first, so that what follows a part is decided on its workflow's new footing.
      const runs = (await find(store)).sort((a, b) => (a.parents?.length ?? 0) - (b.parents?.length ?? 0));
      await batch.addRuns(runs);
      await batch.loadRelatedRuns();
      const apply = (draft: LoopDraft, run: Run) => isOpen(run) && policy(draft, run);
      return runs.map((run) => ({ run, draft: batch.change(run.loopId, (draft) => apply(draft, draft.include(run))) }));
    });
    for (const { run, draft } of attempts) if (draft && batch.won(draft)) ended.push(draft.include(run));
    if (!attempts.some(({ draft }) => draft)) break;
  }
  return ended.filter((run) => !isOpen(run));
}

export const listClaims = capability({
  summary: "List the caller's unfinished runs with their processes, so that it can clean up after a dead worker",
  access: "runner",
  route: "GET /v1/work/claims",
  input: () => z.strictObject({}),
  output: () =>
    z.object({
      claims: z.array(z.object({
        runId: z.string(),
        workerId: z.string(),
        pid: z.optional(z.int()),
        startTime: z.optional(z.string()),
      })),
    }),
  async handler({ store, actor }) {
    const prefix = workerIdPrefix(actor);
    const runs = (await store.work.assignedRuns(prefix)).filter((run) => run.workerId !== undefined);
    return {
      claims: runs.map(({ id, workerId, pid, processStartTime }) =>
        compact({ runId: id, workerId: workerId!.slice(prefix.length), pid, startTime: processStartTime })
      ),
    };
  },
});

export const abandonWorker = capability({
  summary:
    "Declare one of the caller's workers dead and its processes gone: its runs are abandoned, and may be retried",
  access: "runner",
  route: "POST /v1/work/abandon",
  input: () => z.strictObject({ workerId: workerIdSchema() }),
  output: abandonedAnswer,
  async handler(context, input) {
    const workerId = workerIdPrefix(context.actor) + input.workerId;
    const runs = await recoverAll(
      context,
      orphan,
      async (store) => (await store.work.assignedRuns(workerId)).filter((run) => run.workerId === workerId),
    );
    return { abandoned: runs.map(runView) };
  },
});

export const recoverLeases = capability({
  summary: "Abandon the runs of workers that are gone: embedded, whose file lock is free; else, whose lease ran out",
  access: "maintain",
  route: "POST /v1/leases/recover",
  input: () => z.strictObject({}),
  output: abandonedAnswer,
  handler: async (context) => ({ abandoned: (await recoverRuns(context)).map(runView) }),
});

/** Abandons the runs of workers that are gone, ends those whose time is up, and returns both. */
export async function recoverRuns(context: Context): Promise<Run[]> {
  const { host, store, clock } = context;
  const orphans = host ? await store.get("runs", await host.recover()) : [];
  const inGrace = clock.now() < (context.reachableSince?.() ?? -Infinity) + GRACE_AFTER_OUTAGE_MS;
  const lost = await writeOffLostRuns(context, inGrace ? 0 : clock.now());
  if (inGrace) return lost;
  // Beside an embedded store a task's lease means nothing: its worker may only be asleep.
  const expired = async (store: Store) =>
    (await store.work.expiredLeases(clock.now(), MAX_PAGE)).filter((run) => !host || !run.claimToken);
  return [...orphans, ...lost, ...await recoverAll(context, expire, expired)];
}
