import { rightsOf } from "../agents/rights.ts";
import { invalid, quote } from "../errors.ts";
import type { WorkflowDefinition } from "../workflows/workflow.ts";

/** Programs whose whole job is to run any other, so that allowing one allows all. */
const RUNS_ANYTHING =
  /^(?:\S*\/)?(?:(?:ba|da|z|k|fi)?sh|env|eval|exec|xargs|sudo|python[\d.]*|node|perl|ruby)(?: -\S*)*$/;

/** Refuses a rendered workflow whose agents could do whatever their user can, or take their prompt from a file. */
export function checkConfined({ steps }: WorkflowDefinition, { breakGlass = false, readOnly = false }): void {
  for (const { id, target } of steps) {
    if (target.type !== "agent") continue;
    const refusal = (cause: string) => invalid(`Cannot render step ${quote(id)}: ${cause}`);
    if (target.promptFile !== undefined) throw refusal("a template holds its prompts itself, so it has no promptFile");
    const { unconfined, writes, commands, sandbox } = rightsOf(target);
    if (readOnly && writes) throw refusal("this template only reads, and these settings would let its agents write");
    const runsAnything = (target.permissionMode === "auto" && !sandbox) ||
      commands.some((line) => RUNS_ANYTHING.test(line));
    if (!breakGlass && (unconfined || runsAnything)) {
      throw refusal("a template cannot give an agent full access; write that in a workflow file of your own");
    }
  }
}
