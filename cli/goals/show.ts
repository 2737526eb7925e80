import type { LoopsApplication } from "../../core/application.ts";
import type { OutputOf } from "../../core/capabilities.ts";
import { isLoopsError } from "../../core/errors.ts";
import type { Answer, Call, Line } from "../command.ts";
import { stepRunId } from "../runs/logs.ts";
import { shortId, statusSpan } from "../terminal/format.ts";
import { fields, table } from "../terminal/layout.ts";
import { graphTable } from "../workflows/graph_table.ts";
import { gather } from "../workflows/pages.ts";

type GoalRun = OutputOf<"listGoalRuns">["goalRuns"][number];

const COLOURED_AS: Record<string, string> = { complete: "succeeded", active: "running", blocked: "failed" };
const goalStatus = (status: string) => statusSpan(COLOURED_AS[status] ?? "paused", status);

function section(title: string, texts: string[]): Line[] {
  const lines = texts.flatMap((text) => text.split(/\r?\n/)).map((line) => `  ${line.replaceAll("\t", "  ")}`);
  return lines.length === 0 ? [] : ["", [{ text: title, style: "bold" }], ...lines];
}

function absent(error: unknown): undefined {
  if (!isLoopsError(error) || !error.code.endsWith("_NOT_FOUND")) throw error;
}

/** The goal of a loop or workflow that has not run yet. */
async function notYetRun(app: LoopsApplication, id: string): Promise<Answer | undefined> {
  const loop = (await app.getLoop({ id }).catch(absent))?.loop;
  const workflowId = loop?.target.type === "workflow" ? loop.target.workflowId : id;
  const owner = loop?.goal ? { loop } : await app.getWorkflow({ id: workflowId }).catch(absent);
  const config = owner && ("loop" in owner ? owner.loop : owner.workflow).goal;
  return config && {
    json: { config, ...owner },
    text: () => fields({ Goal: config.objective, Status: "not run yet", Check: config.check, Model: config.model }),
  };
}

async function started(app: LoopsApplication, reference: string): Promise<Answer> {
  const { goal } = await app.getGoal({ id: reference });
  const { goalId, feedback, evidence, tokenBudget } = goal;
  const [{ nodes }, runs] = await Promise.all([
    app.listPlanNodes({ id: goalId }),
    gather<GoalRun>(
      Infinity,
      async (limit, had) => (await app.listGoalRuns({ goalId, limit, offset: had.length })).goalRuns,
    ),
  ]);
  const plan = () =>
    graphTable(nodes.map((node) => ({ ...node, id: node.key })), [
      { title: "STATUS", cell: ({ status }) => goalStatus(status) },
      { title: "TOKENS", cell: ({ tokensUsed }) => String(tokensUsed) },
      { title: "OBJECTIVE", cell: ({ objective }) => objective, flexible: true },
    ]);
  return {
    json: { goal, nodes, runs },
    text: () => [
      ...fields({
        Goal: { text: goal.objective, style: "bold" },
        Id: goalId,
        Status: goalStatus(goal.status),
        Check: goal.check,
        Model: goal.model,
        Turns: `${goal.turn} of ${goal.maxTurns}`,
        Tokens: `${goal.tokensUsed}${tokenBudget ? ` of ${tokenBudget}` : ""}`,
        Cost: goal.costUsd !== undefined && `$${goal.costUsd.toFixed(4)}`,
        Error: goal.error,
      }),
      ...nodes.length > 0 ? ["", ...plan()] : [],
      "",
      ...table(runs, [
        { title: "RUN", cell: ({ runId }) => ({ text: shortId(runId), style: "dim" }) },
        { title: "TURN", cell: ({ turn }) => String(turn) },
        { title: "PHASE", cell: ({ phase, nodeKey }) => nodeKey ? `${phase} ${nodeKey}` : phase },
        { title: "STATUS", cell: ({ status }) => statusSpan(status) },
        { title: "TOKENS", cell: ({ tokensUsed }) => String(tokensUsed) },
        { title: "DETAIL", cell: ({ error = "" }) => error, flexible: true },
      ]),
      ...section("Evidence", evidence),
      ...section("Still lacking", feedback && !evidence.includes(feedback) ? [feedback] : []),
    ],
  };
}

/** `loops goal show` */
export async function show({ input, connect }: Call<{ goal: string; step?: string }>): Promise<Answer> {
  const { app } = await connect();
  if (input.step !== undefined) return await started(app, await stepRunId(app, input.goal, input.step));
  try {
    return await started(app, input.goal);
  } catch (error) {
    const answer = isLoopsError(error, "GOAL_NOT_FOUND") && await notYetRun(app, input.goal);
    if (answer) return answer;
    throw error;
  }
}
