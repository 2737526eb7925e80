import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { reference } from "../fields.ts";
import { checkNotArchived, findLoop } from "../loops/find.ts";
import { manualModeFields, queueManualRun, startManually } from "./manual.ts";
import { runSchema, runView } from "./view.ts";

export const runNow = capability({
  summary: "Run a loop once outside its schedule: queue the run, or execute it and return it finished",
  access: "write",
  route: "POST /v1/loops/{id}/run-now",
  input: () => z.strictObject({ id: reference(), ...manualModeFields() }),
  output: () => z.object({ run: runSchema() }),
  async handler(context, input) {
    const run = await startManually(context, input, async (store, request) => {
      const loop = await findLoop(store, input.id);
      checkNotArchived(loop);
      return queueManualRun(store, loop, request);
    });
    return { run: runView(run) };
  },
});
