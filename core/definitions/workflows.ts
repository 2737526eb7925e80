import { isSame } from "../canonical.ts";
import { compact } from "../fields.ts";
import type { Store } from "../ports.ts";
import { nextVersion, put } from "../records.ts";
import { anchorOf, newWorkflow } from "../workflows/create.ts";
import { definitionView } from "../workflows/view.ts";
import type { Workflow, WorkflowDefinition } from "../workflows/workflow.ts";
import { eachItem, isAdopted, type Plan, sides, takeoverNotes } from "./plan.ts";
import { reveal } from "./secrets.ts";

/** The most earlier revisions whose runs a workflow's history takes in. */
const MAX_EARLIER = 1000;

/** What the loops of a file need to know of its workflows. */
export interface PlannedWorkflows {
  /** The store as it will be, as far as looking up a workflow goes. */
  store: Store;
  /** The new revision of each replaced workflow, by the old one's id. */
  successors: Map<string, Workflow>;
  pruned: Workflow[];
}

/** Every active workflow. */
export function activeWorkflows(store: Store): Promise<Workflow[]> {
  return store.workflows.list("active", { limit: Number.MAX_SAFE_INTEGER });
}

/** Where a prompt was copied from depends on the checkout, and changes nothing. */
function essence({ steps, ...rest }: WorkflowDefinition): unknown {
  return [rest, steps.map((step) => ({ ...step, target: { ...step.target, promptSource: undefined } }))];
}

function withWorkflows(store: Store, workflows: Workflow[]): Store {
  const byId = new Map(workflows.map((workflow) => [workflow.id, workflow]));
  const byName = new Map(workflows.map((workflow) => [workflow.definition.name, workflow]));
  return {
    ...store,
    workflows: { ...store.workflows, named: async (name) => byName.get(name) ?? await store.workflows.named(name) },
    get: (table, ids) => {
      const known = table === "workflows" && ids.length === 1 && (byId.get(ids[0]!) ?? byName.get(ids[0]!));
      return known ? Promise.resolve([known] as never) : store.get(table, ids);
    },
  };
}

/** Runs under way rest on a workflow's definition, so a changed one is archived and a new revision takes its name. */
export async function planWorkflows(plan: Plan, items: WorkflowDefinition[]): Promise<PlannedWorkflows> {
  const { store, now, source, changes, differences } = plan;
  const active = new Map((await activeWorkflows(store)).map((workflow) => [workflow.definition.name, workflow]));
  const unnamed = new Map(active);
  const successors = new Map<string, Workflow>();
  const archive = (workflow: Workflow) => {
    const archived = { ...nextVersion(workflow), status: "archived" as const, updatedAt: now };
    changes.push(put("workflows", archived));
    active.set(workflow.definition.name, archived);
  };
  await eachItem("workflows", items, async (item) => {
    const { name } = item;
    const old = active.get(name);
    unnamed.delete(name);
    const definition = reveal(item, old?.definition);
    if (old && isSame(essence(old.definition), essence(definition))) {
      if (isAdopted(plan, old)) changes.push(put("workflows", { ...nextVersion(old), source }));
      return;
    }
    const earlier = old && [old.id, ...old.earlier ?? []].slice(0, MAX_EARLIER);
    const workflow = { ...await newWorkflow(definition, now), source: source ?? old?.source, earlier };
    if (old) archive(old);
    for (const id of earlier ?? []) successors.set(id, workflow);
    active.set(name, workflow);
    changes.push(put("workflows", workflow), put("loops", anchorOf(workflow)));
    const notes = takeoverNotes(plan, old);
    differences.push(compact({
      kind: "workflow",
      name,
      action: old ? "update" : "create",
      ...sides(old?.definition, definition, definitionView),
      notes: notes.length > 0 ? notes : undefined,
    }));
  });
  const pruned = plan.prune ? [...unnamed.values()].filter((workflow) => workflow.source === source) : [];
  for (const workflow of pruned) {
    archive(workflow);
    differences.push({ kind: "workflow", name: workflow.definition.name, action: "archive" });
  }
  return { store: withWorkflows(store, [...active.values()]), successors, pruned };
}
