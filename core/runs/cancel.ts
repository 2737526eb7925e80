import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { decide } from "../decide.ts";
import { LoopsError, quote } from "../errors.ts";
import { reference, text } from "../fields.ts";
import { draftOfRun, draftWithOpenRuns } from "../loops/change.ts";
import { scrubText } from "../output/scrub.ts";
import { stopRun } from "../work/parts.ts";
import { settle } from "../work/settle.ts";
import { findRunOrLoop } from "./find.ts";
import { runSchema, runView } from "./view.ts";

export const cancelRuns = capability({
  summary: "Cancel a run, or every unfinished run of a loop; a running one ends once its process tree is gone",
  access: "write",
  route: "POST /v1/runs/{id}/cancel",
  input: () => z.strictObject({ id: reference(), reason: z.optional(text(1000, 1)) }),
  output: () => z.object({ runs: z.array(runSchema()) }),
  async handler(context, { id, reason }) {
    const answer = await decide(context, async (store, now) => {
      const found = await findRunOrLoop(store, id);
      const draft =
        await ("loop" in found ? draftWithOpenRuns(store, found.loop, now) : draftOfRun(store, found.run, now));
      const runs = "loop" in found
        ? draft.openRuns()
        : draft.openRuns({ parts: true }).filter((run) => run.id === found.run.id);
      if (runs.length === 0) {
        const cause = "run" in found ? "it has already ended" : "none of its runs is queued or running";
        throw new LoopsError("RUN_NOT_RUNNING", `Cannot cancel ${quote(id)}: ${cause}`);
      }
      for (const run of runs) stopRun(draft, run, reason ? `Cancelled: ${scrubText(reason)}` : "Cancelled on request");
      settle(draft);
      return { changes: draft.decision(), answer: { runs: runs.map(runView) } };
    });
    // A dead worker cannot stop its own jobs.
    await context.host?.recover();
    return answer;
  },
});
