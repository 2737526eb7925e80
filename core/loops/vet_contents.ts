import { describeAgent } from "../agents/target.ts";
import { hasKnownCost, limitsMoney } from "../budgets/admit.ts";
import { LEDGER_ID } from "../budgets/ledger.ts";
import { budgetNotes } from "../budgets/notes.ts";
import { invalid, quote } from "../errors.ts";
import { type GoalSpec, usesModel } from "../goals/goal.ts";
import type { Context, Store } from "../ports.ts";
import { checkInput } from "../workflows/check.ts";
import { checkActive, findWorkflow } from "../workflows/find.ts";
import { placedTarget } from "../workflows/step_job.ts";
import type { Loop } from "./loop.ts";
import type { AgentTarget } from "./target.ts";

/** All in a loop that costs tokens. `where` starts a sentence about an agent. */
export interface PaidContents {
  agents: { where: string; target: AgentTarget }[];
  models: GoalSpec[];
}

/** Finds the agents and models of a loop, inside its workflow too. */
export async function paidContents(
  store: Store,
  { target, goal }: Pick<Loop, "target" | "goal">,
): Promise<PaidContents> {
  const definition = target.type === "workflow" ? (await findWorkflow(store, target.workflowId)).definition : undefined;
  const steps = definition?.steps ?? [];
  return {
    agents: target.type === "agent"
      ? [{ where: "", target }]
      : steps.flatMap(({ id, target }) => target.type === "agent" ? [{ where: `Step ${quote(id)}: `, target }] : []),
    models: [goal, definition?.goal, ...steps.map((step) => step.goal)].flatMap((spec) =>
      spec && usesModel(spec) ? [spec] : []
    ),
  };
}

/** Why a money budget could not hold these, if it could not. */
export function unpriced({ agents, models }: PaidContents): string | undefined {
  const agent = agents.find(({ target }) => !hasKnownCost(target));
  if (agent) {
    return `${agent.where}${agent.target.provider} reports no cost; give it a price, or use a budget in tokens`;
  }
  return models.some((spec) => !spec.price)
    ? "its goal's model has no price; give it one, or use a budget in tokens"
    : undefined;
}

/** The part of `vetLoop` for agents, workflows and goals. */
export async function vetContents(
  { host }: Context,
  store: Store,
  loop: Loop,
  { preflight }: { preflight: boolean },
): Promise<string[]> {
  const { target } = loop;
  if (target.type === "workflow") {
    const workflow = await findWorkflow(store, target.workflowId);
    const { steps, goal } = workflow.definition;
    checkActive(workflow);
    target.workflowId = workflow.id;
    checkInput(workflow.definition, target.input);
    if (goal && loop.goal) throw invalid("Cannot give a loop a goal when its workflow has one");
    // An earlier step may make a later one's directory, so steps are checked only on request.
    for (const step of preflight ? steps : []) {
      if (step.target.type !== "approval") {
        await host?.checkTarget(placedTarget(step, step.target, target), { program: true });
      }
    }
  }
  const contents = await paidContents(store, loop);
  if (contents.agents.length + contents.models.length === 0) return [];
  loop.paid = true;
  const payers = [loop, ...await store.get("ledgers", [LEDGER_ID])];
  const cause = payers.some(limitsMoney) && unpriced(contents);
  if (cause) throw invalid(`Cannot hold ${quote(loop.name)} to a money budget: ${cause}`);
  const rights = contents.agents.flatMap(({ where, target }) => describeAgent(target).map((line) => where + line));
  return [...rights, ...budgetNotes(contents.agents.map(({ target }) => target), payers)];
}
