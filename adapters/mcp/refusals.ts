import { LoopsError, quote } from "../../core/errors.ts";
import type { WorkflowDefinition } from "../../core/workflows/workflow.ts";

/** The variable that turns on the tools that change or run something. */
export const MUTATIONS_VARIABLE = "LOOPS_MCP_ALLOW_MUTATIONS";

/** Whether an environment turns that variable on. */
export function allowsMutations(env: Record<string, string>): boolean {
  return /^(1|true|yes|on)$/i.test(env[MUTATIONS_VARIABLE]?.trim() ?? "");
}

/** The error for what needs mutations to be allowed. */
export function notAllowed(action: string): LoopsError {
  return new LoopsError("MCP_REFUSED", `Cannot ${action}: start the MCP server with ${MUTATIONS_VARIABLE}=1`);
}

/** Refuses what a person must set up: anything that spends money, and lines for a shell. */
export function checkSchedulable({ goal, steps }: Pick<WorkflowDefinition, "goal" | "steps">): void {
  const refuse = (cause: string) =>
    new LoopsError("MCP_REFUSED", `Cannot schedule the workflow over MCP: ${cause}; use the loops command`);
  if (goal) throw refuse("it has a goal");
  for (const { id, goal, target } of steps) {
    if (goal) throw refuse(`step ${quote(id)} has a goal`);
    if (target.type === "agent") throw refuse(`step ${quote(id)} runs an agent`);
    if (target.type === "command" && target.shell) throw refuse(`step ${quote(id)} uses a shell`);
  }
}
