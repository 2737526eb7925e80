import type { LoopsApplication } from "../../core/application.ts";
import { invalid, quote } from "../../core/errors.ts";
import { isOpen } from "../../core/runs/run.ts";
import type { RunView } from "../../core/runs/view.ts";
import type { WorkflowRunView } from "../../core/workflows/view.ts";
import type { Answer, Call } from "../command.ts";
import { type Connection, warnIfNoDaemon } from "../connect.ts";
import { absolutePath } from "../paths.ts";
import { cancelAndWait } from "../runs/cancel.ts";
import { attend, outcomeAnswer } from "../runs/run_now.ts";
import { shortId } from "../terminal/format.ts";
import { workflowRunTable } from "./history.ts";

type RunInput = {
  workflow: string;
  input?: string[];
  idempotencyKey?: string;
  cwd?: string;
  schedule?: boolean;
  showOutput?: boolean;
};

function inputOf(pairs: string[] | undefined): Record<string, string> | undefined {
  return pairs && Object.fromEntries(pairs.map((pair) => {
    const equals = pair.indexOf("=");
    if (equals < 1) throw invalid("--input: Cannot read a value: expected KEY=VALUE");
    return [pair.slice(0, equals), pair.slice(equals + 1)];
  }));
}

function queued(connection: Connection, run: WorkflowRunView, json: unknown): Answer {
  if (run.status === "queued") warnIfNoDaemon(connection);
  return { json, text: () => [`Run ${shortId(run.id)} of ${quote(run.workflowName)}: ${run.status}`] };
}

async function finishedRun(app: LoopsApplication, run: RunView, showOutput?: boolean) {
  const { id, status, exitCode = status === "succeeded" ? 0 : undefined, error, startedAt, finishedAt, durationMs } =
    run;
  const { stdout, stderr } = run;
  const [{ workflowRun }, { steps }] = await Promise.all([
    app.getWorkflowRun({ id }),
    app.listWorkflowSteps({ id, showOutput }),
  ]);
  return { result: { status, exitCode, stdout, stderr, error, startedAt, finishedAt, durationMs }, workflowRun, steps };
}

/** `loops workflows run` */
export async function run({ input, json, plan, env, connect }: Call<RunInput>): Promise<Answer> {
  const place = plan.kind === "embedded_client"
    ? { cwd: absolutePath(input.cwd ?? "."), path: env.PATH }
    : { cwd: input.cwd };
  const request = { id: input.workflow, input: inputOf(input.input), idempotencyKey: input.idempotencyKey, ...place };
  const connection = await connect();
  const { app } = connection;
  if (input.schedule) {
    const { workflowRun } = await app.runWorkflow({ ...request, mode: "schedule" });
    return queued(connection, workflowRun, { workflowRun });
  }
  const start = async () => (await app.runWorkflow({ ...request, mode: "execute", wait: false })).workflowRun.id;
  const ended = await attend(app, start, { json, showOutput: json && input.showOutput });
  return outcomeAnswer(ended, json && await finishedRun(app, ended, input.showOutput));
}

/** `loops workflows recover` */
export async function recover(
  { input, json, connect }: Call<{ run: string; reason?: string; now?: boolean }>,
): Promise<Answer> {
  const connection = await connect();
  const { app } = connection;
  const request = { id: input.run, reason: input.reason, wait: false };
  if (!input.now) {
    const answer = await app.recoverWorkflowRun({ ...request, mode: "schedule" });
    return queued(connection, answer.workflowRun, answer);
  }
  let recoveredSteps: string[] = [];
  const ended = await attend(app, async () => {
    const answer = await app.recoverWorkflowRun({ ...request, mode: "execute" });
    recoveredSteps = answer.recoveredSteps;
    return answer.workflowRun.id;
  }, { json });
  return outcomeAnswer(ended, json && { ...await finishedRun(app, ended), recoveredSteps });
}

/** `loops workflows cancel`. A goal around the run is cancelled with it. */
export async function cancel({ input, connect }: Call<{ run: string; reason?: string }>): Promise<Answer> {
  const { app } = await connect();
  const { id, goalRunId } = (await app.getWorkflowRun({ id: input.run })).workflowRun;
  await cancelAndWait(app, goalRunId ?? id, input.reason);
  const { workflowRun } = await app.getWorkflowRun({ id });
  return { json: workflowRun, text: () => workflowRunTable([workflowRun]) };
}

/** `loops workflows approve` and `reject` */
export async function decide(
  { input, connect }: Call<{ run: string; step: string; reason?: string }>,
  decision: "approve" | "reject",
): Promise<Answer> {
  const connection = await connect();
  const { app } = connection;
  const { workflowRun } = await app.decideApproval({
    id: input.run,
    stepId: input.step,
    decision,
    reason: input.reason,
  });
  if (isOpen(workflowRun) && connection.embedded?.hasDaemon() === false) {
    // A process that executes the run has a claim on it, and needs no daemon.
    const { claims } = await app.listClaims({});
    if (!claims.some(({ runId }) => runId === workflowRun.id)) warnIfNoDaemon(connection);
  }
  const done = decision === "approve" ? "Approved" : "Rejected";
  return { json: workflowRun, text: () => [`${done} step ${quote(input.step)} of run ${shortId(workflowRun.id)}`] };
}
