import type { LoopsApplication } from "../../core/application.ts";
import { isLoopsError, LoopsError, quote } from "../../core/errors.ts";
import { didYouMean } from "../../core/suggest.ts";
import type { Call } from "../command.ts";
import { printJson } from "../terminal/write.ts";
import { copyOutput, endOf } from "./follow.ts";

const WAIT_MS = 20_000;

type Input = { run: string; follow?: boolean; raw?: boolean; step?: string };

/** The run of a step's latest attempt. With `wait`, also of one that has yet to start. */
export async function stepRunId(app: LoopsApplication, run: string, stepId: string, wait = false): Promise<string> {
  const { id } = (await app.getWorkflowRun({ id: run })).workflowRun;
  for (let after = 0;;) {
    const { steps } = await app.listWorkflowSteps({ id });
    const step = steps.find((step) => step.stepId === stepId);
    if (step?.id) return step.id;
    if (!step) {
      const hint = didYouMean(stepId, steps.map((step) => step.stepId));
      throw new LoopsError("WORKFLOW_STEP_NOT_FOUND", `Step ${quote(stepId)} not found in run ${id}${hint}`);
    }
    if (!wait || step.status !== "pending") {
      throw new LoopsError("RUN_NOT_FOUND", `Step ${quote(stepId)} has not run: it is ${step.status}`);
    }
    after = (await app.listWorkflowEvents({ id, after, waitMs: WAIT_MS })).events.at(-1)?.sequence ?? after;
  }
}

async function print(app: LoopsApplication, id: string, { input, json }: Call<Input>): Promise<void> {
  const { follow = false, raw } = input;
  if (json) await printJson(follow ? await endOf(app, id, true) : (await app.getRun({ id, showOutput: true })).run);
  else await copyOutput(app, id, { follow, raw });
}

/** `loops logs` */
export async function logs(call: Call<Input>): Promise<void> {
  const { run, step, follow } = call.input;
  const { app } = await call.connect();
  if (step !== undefined) return await print(app, await stepRunId(app, run, step, follow), call);
  try {
    await print(app, run, call);
  } catch (error) {
    if (!isLoopsError(error, "RUN_NOT_FOUND")) throw error;
    const { workflowRun } = await app.getWorkflowRun({ id: run }).catch(() => Promise.reject(error));
    await print(app, workflowRun.goalRunId ?? workflowRun.id, call);
  }
}
