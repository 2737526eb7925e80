import type { Store } from "../ports.ts";
import type { Step, Workflow } from "./workflow.ts";

const GRAPHS_CACHED = 200;

/** A workflow with its dependencies as indexes. */
export interface Graph extends Pick<Workflow, "id" | "hash" | "definition"> {
  indexOf: Map<string, number>;
  needs: number[][];
  /** Declared order, except that each step comes after those it needs. */
  order: number[];
  /** The steps that wait for a person. */
  approvals: number[];
}

/** Orders steps whose dependencies all exist. If they cannot be ordered, gives one cycle instead. */
export function orderSteps(needs: readonly number[][]): { order: number[] } | { cycle: number[] } {
  const order: number[] = [];
  const done = new Set<number>();
  const path = new Set<number>();
  const visit = (index: number): number[] | undefined => {
    if (done.has(index)) return undefined;
    if (path.has(index)) return [...path].slice([...path].indexOf(index));
    path.add(index);
    for (const needed of needs[index]!) {
      const cycle = visit(needed);
      if (cycle) return cycle;
    }
    path.delete(index);
    done.add(index);
    order.push(index);
    return undefined;
  };
  for (const index of needs.keys()) {
    const cycle = visit(index);
    if (cycle) return { cycle };
  }
  return { order };
}

/** Each step's place, and the places of those it needs that exist. */
export function indexSteps(steps: readonly Pick<Step, "id" | "dependsOn">[]): Pick<Graph, "indexOf" | "needs"> {
  const indexOf = new Map(steps.map(({ id }, index) => [id, index]));
  return { indexOf, needs: steps.map(({ dependsOn }) => dependsOn.flatMap((id) => indexOf.get(id) ?? [])) };
}

// By hash, which covers the content, so that an entry can never be stale or reach the wrong tenant.
const graphs = new Map<string, Graph>();

/** A workflow's graph. With its hash known, a step of a long workflow does not read the whole of it again. */
export async function loadGraph(store: Store, id: string, hash?: string): Promise<Graph | undefined> {
  const cached = hash && graphs.get(hash);
  if (cached) return cached;
  const [workflow] = await store.get("workflows", [id]);
  if (!workflow) return undefined;
  const { definition } = workflow;
  const indexes = indexSteps(definition.steps);
  const ordered = orderSteps(indexes.needs);
  if ("cycle" in ordered) return undefined;
  if (graphs.size >= GRAPHS_CACHED) graphs.delete(graphs.keys().next().value!);
  const approvals = ordered.order.filter((index) => definition.steps[index]!.target.type === "approval");
  const graph = { id, hash: workflow.hash, definition, ...indexes, ...ordered, approvals };
  graphs.set(workflow.hash, graph);
  return graph;
}
