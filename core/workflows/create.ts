import { canonicalHash } from "../canonical.ts";
import { iso } from "../fields.ts";
import { newId } from "../ids.ts";
import { DEFAULTS } from "../loops/definition.ts";
import { type Loop, noHistory } from "../loops/loop.ts";
import { checkWorkflow } from "./check.ts";
import type { Workflow, WorkflowDefinition } from "./workflow.ts";

/** What a run records of the definition that it ran. */
export async function definitionHash(
  id: string,
  { name, version, goal, steps, maxParallel }: WorkflowDefinition,
): Promise<string> {
  return `sha256:${await canonicalHash({ id, name, version, goal, steps, maxParallel })}`;
}

/** The internal loop that owns a workflow's own runs, so that they are queued, guarded and pruned as any other. */
export function anchorOf({ id, definition, createdAt }: Workflow): Loop {
  return {
    id,
    version: 1,
    internal: true,
    name: definition.name,
    ...DEFAULTS,
    ...noHistory(),
    overlap: "allow",
    status: "stopped",
    schedule: { type: "once", at: iso(createdAt) },
    target: { type: "workflow", workflowId: id },
    createdAt,
    updatedAt: createdAt,
  };
}

/** Builds an active workflow, or refuses its definition. Store it together with its `anchorOf`. */
export async function newWorkflow(definition: WorkflowDefinition, now: number): Promise<Workflow> {
  checkWorkflow(definition);
  const id = newId(now);
  return {
    id,
    version: 1,
    definition,
    hash: await definitionHash(id, definition),
    status: "active",
    createdAt: now,
    updatedAt: now,
  };
}
