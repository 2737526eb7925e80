import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { invalid } from "../errors.ts";
import { compact, integer, iso, MAX_PAGE } from "../fields.ts";
import { firstIdAt } from "../ids.ts";
import type { Store } from "../ports.ts";
import { remove } from "../records.ts";
import { isOpen } from "./run.ts";

const DAY_MS = 86_400_000;

/** Deletes a loop's finished runs that lie outside its newest `keep` and ended before `cutoff`. Returns how many. */
export async function pruneLoop(
  store: Store,
  loopId: string,
  { keep = 0, cutoff, spareId, dryRun }: { keep?: number; cutoff?: number; spareId?: string; dryRun?: boolean },
): Promise<number> {
  let before = cutoff === undefined ? undefined : firstIdAt(cutoff);
  if (keep > 0) {
    const [oldestKept] = await store.runs.list({ loopId }, { limit: 1, offset: keep - 1 });
    if (!oldestKept) return 0;
    if (before === undefined || oldestKept.id < before) before = oldestKept.id;
  }
  let pruned = 0;
  while (true) {
    const page = await store.runs.list({ loopId }, { limit: MAX_PAGE, before });
    const old = page.filter((run) => !isOpen(run) && run.id !== spareId && run.updatedAt < (cutoff ?? Infinity));
    pruned += dryRun
      ? old.length
      : (await store.commit(old.map((run) => [remove("runs", run)]))).filter(Boolean).length;
    if (page.length < MAX_PAGE) return pruned;
    before = page.at(-1)!.id;
  }
}

export const pruneHistory = capability({
  summary: "Delete finished runs that are both older than an age and outside the newest few of their loop",
  access: "delete",
  route: "POST /v1/history/prune",
  input: () =>
    z.strictObject({
      maxAgeDays: z.optional(z.number().check(z.gte(0), z.lte(36_525))),
      keepPerLoop: z.optional(integer(0, 1_000_000_000)),
      dryRun: z._default(z.boolean(), false),
    }),
  output: () =>
    z.object({
      history: z.object({
        dryRun: z.boolean(),
        cutoff: z.optional(z.string()),
        keepPerLoop: z.optional(z.int()),
        loopRuns: z.int(),
      }),
    }),
  async handler({ store, clock }, { maxAgeDays, keepPerLoop, dryRun }) {
    if (maxAgeDays === undefined && keepPerLoop === undefined) {
      throw invalid("Cannot prune history without a limit: give maxAgeDays, keepPerLoop or both");
    }
    const cutoff = maxAgeDays === undefined ? undefined : Math.round(clock.now() - maxAgeDays * DAY_MS);
    let loopRuns = 0;
    for (let after: string | undefined = "0"; after !== undefined;) {
      const loops = await store.loops.list({ internal: true }, { limit: MAX_PAGE, after });
      for (const loop of loops) {
        if (loop.latestRun) loopRuns += await pruneLoop(store, loop.id, { keep: keepPerLoop, cutoff, dryRun });
      }
      after = loops.at(-1)?.id;
    }
    return { history: compact({ dryRun, cutoff: iso(cutoff), keepPerLoop, loopRuns }) };
  },
});
