import type { LoopsApplication } from "../../core/application.ts";
import { isLoopsError, messageOf, quote } from "../../core/errors.ts";
import { roughDuration } from "../../core/schedules/relative.ts";
import type { RunView } from "../../core/runs/view.ts";
import type { Answer, Call } from "../command.ts";
import { warnIfNoDaemon } from "../connect.ts";
import { interruptible } from "../signals.ts";
import { shortId } from "../terminal/format.ts";
import { report, warn } from "../terminal/write.ts";
import { copyOutput, endOf } from "./follow.ts";

type Input = { loop: string; schedule?: boolean; showOutput?: boolean };

async function cancel(app: LoopsApplication, id: string): Promise<void> {
  try {
    await app.cancelRuns({ id, reason: "run-now was interrupted" });
  } catch (error) {
    if (!isLoopsError(error, "RUN_NOT_RUNNING")) warn(messageOf(error));
  }
}

function execute(app: LoopsApplication, { input, json }: Call<Input>): Promise<RunView> {
  // A signal that comes before the run has an id is acted on once it has one.
  const interrupted = Promise.withResolvers<void>();
  return interruptible(() => interrupted.resolve(), async () => {
    const { run: { id } } = await app.runNow({ id: input.loop, mode: "execute", wait: false });
    interrupted.promise.then(() => cancel(app, id));
    if (!json) await copyOutput(app, id, { follow: true });
    return await endOf(app, id, input.showOutput);
  });
}

/** `loops run-now`. Its stdout is the job's alone, so the outcome goes to stderr. */
export async function runNow(call: Call<Input>): Promise<Answer> {
  const connection = await call.connect();
  if (call.input.schedule) {
    const { run } = await connection.app.runNow({ id: call.input.loop, mode: "schedule" });
    warnIfNoDaemon(connection);
    return { json: run, text: () => [`Queued run ${shortId(run.id)} of ${quote(run.loopName)}`] };
  }
  const run = await execute(connection.app, call);
  const took = run.durationMs === undefined ? "" : ` after ${roughDuration(run.durationMs)}`;
  if (!call.json) report(`Run ${shortId(run.id)} ${run.status}${took}${run.error ? `: ${run.error}` : ""}`);
  return { json: run, text: () => [], exitStatus: run.status === "succeeded" ? 0 : 1 };
}
