import { LEGACY_RUN_NOW } from "../../adapters/legacy/fields.ts";
import type { LoopsApplication } from "../../core/application.ts";
import { isLoopsError, messageOf, quote } from "../../core/errors.ts";
import { roughDuration } from "../../core/schedules/relative.ts";
import type { RunView } from "../../core/runs/view.ts";
import type { Answer, Call } from "../command.ts";
import { warnIfNoWorker } from "../connect.ts";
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

/** Starts a run and stays with it to its end, printing its output unless JSON is wanted. A signal cancels it. */
export function attend(
  app: LoopsApplication,
  start: () => Promise<string>,
  { json, showOutput }: { json: boolean; showOutput?: boolean },
): Promise<RunView> {
  // A signal that comes before the run has an id is acted on once it has one.
  const interrupted = Promise.withResolvers<void>();
  return interruptible(() => interrupted.resolve(), async () => {
    const id = await start();
    interrupted.promise.then(() => cancel(app, id));
    if (!json) await copyOutput(app, id, { follow: true });
    return await endOf(app, id, showOutput);
  });
}

/** The answer for an attended run. Its stdout is the job's alone, so the outcome goes to stderr. */
export function outcomeAnswer(run: RunView, json: unknown): Answer {
  const { id, status, durationMs, error, warnings = [], worktree } = run;
  const took = durationMs === undefined ? "" : ` after ${roughDuration(durationMs)}`;
  const text = () => {
    report(`Run ${shortId(id)} ${status}${took}${error ? `: ${error}` : ""}`);
    warnings.forEach(warn);
    if (worktree?.kept) report(`Its work is in ${worktree.path}, on the branch ${worktree.branch}`);
    return [];
  };
  return { json, text, exitStatus: status === "succeeded" ? 0 : 1 };
}

/** `loops run-now` */
export async function runNow(call: Call<Input>): Promise<Answer> {
  const connection = await call.connect();
  if (call.input.schedule) {
    const { run } = await connection.app.runNow({ id: call.input.loop, mode: "schedule" });
    await warnIfNoWorker(connection, run.loopId);
    return { json: run, text: () => [`Queued run ${shortId(run.id)} of ${quote(run.loopName)}`] };
  }
  const { app } = connection;
  const start = async () => (await app.runNow({ id: call.input.loop, mode: "execute", wait: false })).run.id;
  const run = await attend(app, start, { json: call.json, showOutput: call.input.showOutput });
  return outcomeAnswer(run, { ...run, ...LEGACY_RUN_NOW });
}
