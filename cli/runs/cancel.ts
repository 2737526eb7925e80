import type { LoopsApplication } from "../../core/application.ts";
import { isOpen } from "../../core/runs/run.ts";
import type { RunView } from "../../core/runs/view.ts";
import type { Answer, Call } from "../command.ts";
import { warn } from "../terminal/write.ts";
import { runTable } from "./table.ts";

/** Longer than a worker waits between TERM and KILL. */
const PATIENCE_MS = 15_000;

/** Cancels runs, and returns them once they have ended or their worker has had its time. */
export async function cancelAndWait(app: LoopsApplication, id: string, reason?: string): Promise<RunView[]> {
  const asked = await app.cancelRuns({ id, reason });
  const giveUpAt = performance.now() + PATIENCE_MS;
  const runs: RunView[] = [];
  for (const run of asked.runs) {
    const waitMs = Math.max(0, Math.round(giveUpAt - performance.now()));
    runs.push(isOpen(run) ? (await app.getRun({ id: run.id, waitMs })).run : run);
  }
  if (runs.some(isOpen)) warn("A worker has not yet confirmed the stop; it will act on it as soon as it can");
  return runs;
}

/** `loops cancel` */
export async function cancel({ input, connect }: Call<{ run: string; reason?: string }>): Promise<Answer> {
  const runs = await cancelAndWait((await connect()).app, input.run, input.reason);
  return { json: runs, text: () => runTable(runs) };
}
