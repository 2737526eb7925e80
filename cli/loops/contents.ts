import { describeAgent } from "../../core/agents/rights.ts";
import type { LoopsApplication } from "../../core/application.ts";
import { describeAmount, describeBudget } from "../../core/budgets/budget.ts";
import type { GoalSpec } from "../../core/goals/goal.ts";
import type { AgentTarget, WorkflowTarget } from "../../core/loops/target.ts";
import type { LoopView } from "../../core/loops/view.ts";
import { describeCap } from "../budgets/format.ts";
import { counted, shortId } from "../terminal/format.ts";

type Rows = Record<string, string | number | false | undefined>;

const priceOf = (price: AgentTarget["price"]) =>
  price && `$${price.inputUsdPerMillion} in, $${price.outputUsdPerMillion} out, for a million tokens`;

function agentRows(target: AgentTarget): Rows {
  const { worktree } = target;
  return {
    Provider: target.provider,
    Model: target.model,
    Effort: target.variant,
    Agent: target.agent,
    "Auth profile": target.authProfile,
    Prompt: target.prompt,
    "Prompt file": target.promptFile,
    Worktree: worktree && `${worktree.mode}${worktree.base ? `, from ${worktree.base}` : ""}`,
    Price: priceOf(target.price),
  };
}

async function workflowRows(app: LoopsApplication, { workflowId, input = {} }: WorkflowTarget): Promise<Rows> {
  const { workflow } = await app.getWorkflow({ id: workflowId });
  return {
    Workflow: `${workflow.name} (${shortId(workflow.id)}), ${counted(workflow.steps.length, "step")}`,
    Input: Object.entries(input).map(([name, value]) => `${name}=${value}`).join(", "),
  };
}

function goalRows(goal: GoalSpec): Rows {
  return {
    Goal: goal.objective,
    "Goal check": goal.check,
    "Goal model": goal.model,
    "Goal price": priceOf(goal.price),
    "Goal turns": goal.maxTurns && `at most ${goal.maxTurns}`,
    "Goal budget": goal.tokenBudget && describeAmount("tokens", goal.tokenBudget),
  };
}

async function budgetRows(app: LoopsApplication, { id, budgets: set, runCap }: LoopView): Promise<Rows> {
  const { budgets } = set?.length ? await app.getBudget({ loopId: id }) : { budgets: [] };
  return {
    Budget: budgets.map((budget) => `${describeBudget(budget)} (${describeAmount(budget.unit, budget.remaining)} left)`)
      .join(", "),
    "Run cap": describeCap(runCap),
  };
}

/** What `show` says of a loop's agent, workflow, goal and budgets: rows, and sentences on an agent's rights. */
export async function contentsOf(app: LoopsApplication, loop: LoopView): Promise<{ rows: Rows; rights: string[] }> {
  const { target, goal } = loop;
  return {
    rows: {
      ...target.type === "agent" && agentRows(target),
      ...target.type === "workflow" && await workflowRows(app, target),
      ...goal && goalRows(goal),
      ...await budgetRows(app, loop),
    },
    rights: target.type === "agent" ? describeAgent(target) : [],
  };
}
