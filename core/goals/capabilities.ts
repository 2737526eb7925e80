import * as z from "zod/mini";
import { tokensOf } from "../budgets/budget.ts";
import { capability } from "../capability.ts";
import { invalid, LoopsError, quote } from "../errors.ts";
import { compact, iso, paging, reference } from "../fields.ts";
import { scrubText } from "../output/scrub.ts";
import type { Store } from "../ports.ts";
import { type Run, RUN_STATUSES } from "../runs/run.ts";
import { lookUpLatestRun } from "../workflows/find.ts";
import { DEFAULT_MAX_TURNS, GOAL_STATUSES, goalSpecSchema, goalSpecView } from "./goal.ts";

const optionalText = () => z.optional(z.string());

const goalSchema = () =>
  z.object({
    /** Also the id of its run. */
    goalId: z.string(),
    ...goalSpecSchema().shape,
    status: z.enum(GOAL_STATUSES),
    turn: z.int(),
    tokensUsed: z.int(),
    costUsd: z.optional(z.number()),
    timeUsedSeconds: z.int(),
    evidence: z.array(z.string()),
    feedback: optionalText(),
    error: optionalText(),
    loopId: z.string(),
    loopRunId: z.string(),
    workflowStepId: optionalText(),
    createdAt: z.string(),
    updatedAt: z.string(),
  });

function goalView(run: Run): z.output<ReturnType<typeof goalSchema>> {
  const { spec, status, turn, evidence, feedback } = run.goal!;
  return compact({
    goalId: run.id,
    maxTurns: DEFAULT_MAX_TURNS,
    ...goalSpecView(spec),
    status,
    turn,
    tokensUsed: tokensOf(run.usage),
    costUsd: run.usage?.costUsd,
    timeUsedSeconds: Math.round((run.durationMs ?? run.updatedAt - run.startedAt!) / 1000),
    evidence: evidence.map((line) => scrubText(line)),
    feedback: feedback && scrubText(feedback),
    error: run.error,
    loopId: run.loopId,
    loopRunId: run.parents?.[0] ?? run.id,
    workflowStepId: run.part?.stepId,
    createdAt: iso(run.createdAt),
    updatedAt: iso(run.updatedAt),
  });
}

/** The goal that a reference names: a goal or a run, or the latest of a loop or workflow, or that of one of its steps. */
async function findGoal(store: Store, id: string): Promise<Run> {
  const run = await lookUpLatestRun(store, id);
  const [parent] = run?.parents && !run.goal ? await store.get("runs", run.parents.slice(-1)) : [];
  const found = [run, parent].find((candidate) => candidate?.goal) ??
    (run && await store.workflows.parts(run.id))?.findLast((part) => part.goal);
  if (!found) {
    throw new LoopsError("GOAL_NOT_FOUND", `Goal ${quote(id)} not found: nothing by that name has run with a goal`);
  }
  return found;
}

export const listGoals = capability({
  summary: "List goals that have run, newest first",
  access: "read",
  route: "GET /v1/goals",
  input: () => z.strictObject({ status: z.optional(z.enum(GOAL_STATUSES)), ...paging(100) }),
  output: () => z.object({ goals: z.array(goalSchema()) }),
  handler: async ({ store }, input) => ({ goals: (await store.workflows.goals(input.status, input)).map(goalView) }),
});

export const getGoal = capability({
  summary: "Show a goal, by its id, or the latest of a run, loop or workflow",
  access: "read",
  route: "GET /v1/goals/{id}",
  input: () => z.strictObject({ id: reference() }),
  output: () => z.object({ goal: goalSchema() }),
  handler: async ({ store }, { id }) => ({ goal: goalView(await findGoal(store, id)) }),
});

export const listPlanNodes = capability({
  summary: "List the pieces of a goal's plan",
  access: "read",
  route: "GET /v1/goals/{id}/plan-nodes",
  input: () => z.strictObject({ id: reference() }),
  output: () =>
    z.object({
      nodes: z.array(z.object({
        key: z.string(),
        sequence: z.int(),
        objective: z.string(),
        status: z.string(),
        ready: z.boolean(),
        priority: z.number(),
        dependsOn: z.array(z.string()),
        tokenBudget: z.optional(z.number()),
        tokensUsed: z.int(),
        timeUsedSeconds: z.int(),
        result: optionalText(),
      })),
    }),
  async handler({ store }, { id }) {
    const { nodes } = (await findGoal(store, id)).goal!;
    const complete = new Set(nodes.filter(({ status }) => status === "complete").map(({ key }) => key));
    return {
      nodes: nodes.map(({ timeUsedMs, ...node }, sequence) =>
        compact({
          ...node,
          objective: scrubText(node.objective),
          sequence,
          ready: node.status === "pending" && node.dependsOn.every((key) => complete.has(key)),
          timeUsedSeconds: Math.round(timeUsedMs / 1000),
        })
      ),
    };
  },
});

export const listGoalRuns = capability({
  summary: "List what a goal did, in order: its plans, tries and audits; name it by its id or by one of its runs",
  access: "read",
  route: "GET /v1/goal-runs",
  input: () => z.strictObject({ goalId: z.optional(reference()), runId: z.optional(reference()), ...paging(200) }),
  output: () =>
    z.object({
      goalRuns: z.array(z.object({
        runId: z.string(),
        goalId: z.string(),
        turn: z.int(),
        phase: z.string(),
        status: z.enum(RUN_STATUSES),
        nodeKey: optionalText(),
        tokensUsed: z.int(),
        error: optionalText(),
        createdAt: z.string(),
      })),
    }),
  async handler({ store }, { goalId, runId, limit, offset }) {
    const named = goalId ?? runId;
    if (named === undefined) throw invalid("Cannot list what a goal did without naming it: give goalId or runId");
    const { id } = await findGoal(store, named);
    const parts = (await store.workflows.parts(id)).slice(offset, offset + limit);
    return {
      goalRuns: parts.map(({ id: runId, part, status, usage, error, createdAt }) => {
        const { turn = 0, phase = "", nodeKey } = part!;
        return compact({
          runId,
          goalId: id,
          turn,
          phase,
          status,
          nodeKey,
          tokensUsed: tokensOf(usage),
          error,
          createdAt: iso(createdAt),
        });
      }),
    };
  },
});
