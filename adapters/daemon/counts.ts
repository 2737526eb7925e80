import type { LoopsApplication } from "../../core/application.ts";
import { LOOP_STATUSES } from "../../core/loops/loop.ts";
import { RUN_STATUSES } from "../../core/runs/run.ts";

/** How many loops and runs there are, in all and by status. */
export async function countsOf(app: LoopsApplication): Promise<Record<"loops" | "runs", Record<string, number>>> {
  const loops: Record<string, number> = { total: (await app.countLoops({})).count };
  for (const status of LOOP_STATUSES) loops[status] = (await app.countLoops({ status })).count;
  loops.archived = (await app.countLoops({ archived: true })).count;
  const runs: Record<string, number> = { total: 0 };
  for (const status of RUN_STATUSES) runs.total! += runs[status] = (await app.countRuns({ status })).count;
  return { loops, runs };
}
