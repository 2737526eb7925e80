import { isLoopsError, LoopsError, quote } from "../errors.ts";
import { isIdPrefix } from "../ids.ts";
import type { Store } from "../ports.ts";
import { findRun } from "../runs/find.ts";
import type { Run } from "../runs/run.ts";
import { didYouMean } from "../suggest.ts";
import type { Workflow } from "./workflow.ts";

/** The workflow with this id, name or unique id prefix, if there is one. */
async function lookUpWorkflow(store: Store, reference: string): Promise<Workflow | undefined> {
  const found = (await store.get("workflows", [reference]))[0] ?? await store.workflows.named(reference);
  if (found || !isIdPrefix(reference)) return found;
  const [first, second] = await store.workflows.withIdPrefix(reference);
  if (second) {
    throw new LoopsError(
      "AMBIGUOUS_NAME",
      `Cannot tell which workflow ${quote(reference)} means: several ids start so`,
    );
  }
  return first;
}

/** Like `lookUpWorkflow`, but a missing workflow is an error. */
export async function findWorkflow(store: Store, reference: string): Promise<Workflow> {
  const workflow = await lookUpWorkflow(store, reference);
  if (workflow) return workflow;
  const names = (await store.workflows.list("active", { limit: 100 })).map(({ definition }) => definition.name);
  throw new LoopsError("WORKFLOW_NOT_FOUND", `Workflow ${quote(reference)} not found${didYouMean(reference, names)}`);
}

/** The ids under which a workflow's history lies. */
export function revisionsOf({ id, earlier = [] }: Workflow): string[] {
  return [id, ...earlier];
}

/** Refuses to start anything new with an archived workflow. */
export function checkActive({ status, definition }: Workflow): void {
  if (status === "archived") {
    throw new LoopsError("WORKFLOW_ARCHIVED", `Workflow ${quote(definition.name)} is archived`);
  }
}

/** The run that a reference names; a workflow or a loop stands for its latest. Unset if there is none. */
export async function lookUpLatestRun(store: Store, reference: string): Promise<Run | undefined> {
  const [byId] = await store.get("runs", [reference]);
  if (byId) return byId;
  const workflow = (await store.get("workflows", [reference]))[0] ?? await store.workflows.named(reference);
  const [latest] = workflow ? await store.workflows.runs({ workflowIds: revisionsOf(workflow) }, { limit: 1 }) : [];
  return latest ?? await findRun(store, reference).catch((error) => {
    if (isLoopsError(error, "RUN_NOT_FOUND")) return undefined;
    throw error;
  });
}

/** The workflow's run that a reference names. A goal around a workflow stands for its newest try. */
export async function findWorkflowRun(store: Store, reference: string): Promise<Run> {
  const run = await lookUpLatestRun(store, reference);
  const inner = run && (run.goal || !run.workflow) &&
    (await store.workflows.parts(run.id)).findLast((part) => part.flow);
  if (inner || run?.workflow) return inner || run!;
  throw new LoopsError("WORKFLOW_RUN_NOT_FOUND", `Workflow run ${quote(reference)} not found`);
}
