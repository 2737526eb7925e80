import { LoopsError } from "../errors.ts";
import type { Context } from "../ports.ts";
import { waitUntil } from "../wait.ts";
import { isOpen, type Run } from "./run.ts";

/** Waits up to `waitMs` for a run to end or satisfy `enough`, and returns its newest state. */
export async function awaitEnd(
  context: Context,
  run: Run,
  waitMs: number,
  enough: (run: Run) => boolean = () => false,
): Promise<Run> {
  if (waitMs === 0 || !isOpen(run) || enough(run)) return run;
  await waitUntil(context, { topics: ["runs"], waitMs }, async () => {
    const [newest] = await context.store.get("runs", [run.id]);
    if (!newest) throw new LoopsError("RUN_NOT_FOUND", `Run ${run.id} was deleted`);
    run = newest;
    return !isOpen(run) || enough(run) ? 0 : Infinity;
  });
  return run;
}
