import type { Graph } from "./graph.ts";
import { FINISHED_STATES, type StepState } from "./workflow.ts";

const whenOf = (graph: Graph, index: number) => graph.definition.steps[index]!.when ?? "success";

/** The steps that one waits for. A handler that names none is about all those before it. */
function awaitedBy(graph: Graph, index: number): number[] {
  const needs = graph.needs[index]!;
  return needs.length === 0 && whenOf(graph, index) !== "success"
    ? graph.order.slice(0, graph.order.indexOf(index))
    : needs;
}

/** What becomes of a pending step. */
function verdictOf(graph: Graph, index: number, states: readonly string[], failed: boolean): StepState {
  const when = whenOf(graph, index);
  if (when === "success" && failed) return "u";
  const awaited = awaitedBy(graph, index);
  // From the end, where an unfinished one is most likely.
  const anyIs = (letters: string) => awaited.findLastIndex((other) => letters.includes(states[other]!)) >= 0;
  if (anyIs("pr")) return "p";
  if (when === "failure") return anyIs("ftFTcu") ? "r" : "k";
  if (when === "always") return "r";
  return anyIs("b") ? "b" : anyIs("ku") ? "k" : "r";
}

/** The pending steps that can now start, as far as there are places, or can no longer run; and the states after that. */
export function nextMoves(graph: Graph, before: string, failed: boolean): { moves: number[]; states: string } {
  const { steps, maxParallel = 1 } = graph.definition;
  const states = before.split("");
  const moves: number[] = [];
  // With several places, an approval takes none. One at a time means in declared order, so nothing passes it.
  const takesPlace = (index: number) => maxParallel === 1 || steps[index]!.target.type !== "approval";
  let places = maxParallel;
  for (let at = before.indexOf("r"); at >= 0; at = before.indexOf("r", at + 1)) places -= Number(takesPlace(at));
  for (const index of graph.order) {
    if (states[index] !== "p") continue;
    if (places === 0 && (maxParallel === 1 || graph.approvals.length === 0)) break;
    const verdict = verdictOf(graph, index, states, failed);
    if (verdict === "p") continue;
    if (verdict === "r" && takesPlace(index)) {
      if (places === 0) continue;
      places--;
    }
    states[index] = verdict;
    moves.push(index);
  }
  return { moves, states: states.join("") };
}

/** The states that a recovery starts from. A handler runs again if any step that it is about does. */
export function statesToResume(graph: Graph, earlier: string): string {
  const states = earlier.split("").map((state) => FINISHED_STATES.includes(state) || state === "k" ? state : "p");
  for (const index of graph.order) {
    const dependsOnOutcome = whenOf(graph, index) !== "success" || states[index] === "k";
    if (dependsOnOutcome && awaitedBy(graph, index).some((other) => states[other] === "p")) states[index] = "p";
  }
  return states.join("");
}
