import { quote } from "../errors.ts";
import { compact } from "../fields.ts";
import type { LoopDraft } from "../loops/draft.ts";
import type { WorkflowTarget } from "../loops/target.ts";
import { put } from "../records.ts";
import type { Run } from "../runs/run.ts";
import type { NewPart, Next, Supervisor } from "../work/job.ts";
import type { Graph } from "./graph.ts";
import { stepJob } from "./step_job.ts";
import {
  eventId,
  type FlowState,
  SKIP_CAUSES,
  STEP_STATES,
  stepKey,
  type StepState,
  workflowStatusOf,
} from "./workflow.ts";

/** Appends an event to the decision that makes the transition it tells of. */
function record(
  draft: LoopDraft,
  run: Run,
  eventType: string,
  stepId?: string,
  payload?: Record<string, unknown>,
): void {
  const sequence = ++run.flow!.events;
  draft.update(run, {});
  const event = { workflowRunId: run.id, sequence, eventType, stepId, payload: payload && compact(payload) };
  draft.changes.push(
    put("workflowEvents", { id: eventId(run.id, sequence), version: 1, ...event, createdAt: draft.now }),
  );
}

function graphOf(draft: LoopDraft, run: Run): Graph {
  const graph = draft.shared.workflows.get(run.workflow!.id);
  if (graph?.hash !== run.workflow!.hash) {
    throw new Error(`The workflow of run ${run.id} is not the one it started with`);
  }
  return graph;
}

/** What becomes of a pending step, given the states of the steps that it waits for. */
function verdictOf(when: "success" | "failure" | "always", awaited: string, failed: boolean): StepState {
  if (when === "success" && failed) return "u";
  if (/[pr]/.test(awaited)) return "p";
  if (when === "failure") return /[ftcu]/.test(awaited) ? "r" : "k";
  if (when === "always") return "r";
  return awaited.includes("b") ? "b" : /[ku]/.test(awaited) ? "k" : "r";
}

function newPart(graph: Graph, run: Run, index: number): NewPart {
  const step = graph.definition.steps[index]!;
  const { lineage } = run.flow!;
  const variables = {
    LOOPS_WORKFLOW_ID: graph.id,
    LOOPS_WORKFLOW_NAME: graph.definition.name,
    LOOPS_WORKFLOW_RUN_ID: run.id,
    LOOPS_WORKFLOW_STEP_ID: step.id,
  };
  const job = {
    ...stepJob(step, run.job!.target as WorkflowTarget, lineage),
    promptSuffix: run.job!.promptSuffix,
    variables,
  };
  return { part: { key: stepKey(lineage, step.id), stepId: step.id }, job };
}

/** Skips the steps that can no longer run, and starts those that can, as far as there are places. */
function advance(draft: LoopDraft, run: Run, graph: Graph): Next {
  const flow = run.flow!;
  const { steps, maxParallel = 1 } = graph.definition;
  const states = flow.states.split("") as StepState[];
  // An approval takes no place.
  const takesPlace = (index: number) => steps[index]!.target.type !== "approval";
  let places = maxParallel - states.filter((state, index) => state === "r" && takesPlace(index)).length;
  const start: NewPart[] = [];
  for (const [position, index] of graph.order.entries()) {
    if (states[index] !== "p") continue;
    // One at a time means in declared order, so nothing passes a step that has not ended.
    if (maxParallel === 1 && states.includes("r")) break;
    const { id, when = "success" } = steps[index]!;
    // A handler that names no step is about all those before it.
    const needs = when !== "success" && graph.needs[index]!.length === 0
      ? graph.order.slice(0, position)
      : graph.needs[index]!;
    const verdict = verdictOf(when, needs.map((needed) => states[needed]).join(""), flow.failure !== undefined);
    if (verdict === "p") continue;
    // The rest keep their order behind this one, and are looked at again when a place is free.
    if (verdict === "r" && takesPlace(index) && places-- <= 0) break;
    states[index] = verdict;
    if (verdict === "r") start.push(newPart(graph, run, index));
    else record(draft, run, "step_skipped", id, { error: SKIP_CAUSES[verdict] });
  }
  flow.states = states.join("");
  draft.update(run, {});
  return flow.states.includes("r") ? { start } : { end: flow.failure ?? { status: "succeeded" } };
}

function stateOf({ status, blocked }: Run): StepState {
  if (blocked) return "b";
  return status === "succeeded" ? "s" : status === "timed_out" ? "t" : status === "cancelled" ? "c" : "f";
}

/** Runs the steps of a workflow in the order that their dependencies allow. */
export const flowSupervisor: Supervisor = {
  begin(draft, run) {
    const { workflowId, input } = run.job!.target as WorkflowTarget;
    const graph = draft.shared.workflows.get(workflowId)!;
    const { name, steps } = graph.definition;
    const resumed = run.resume?.hash === graph.hash ? run.resume : undefined;
    // A handler runs again, as the steps that it is about do.
    const isDone = (index: number) => resumed?.states[index] === "s" && (steps[index]!.when ?? "success") === "success";
    const states = steps.map((_, index) => isDone(index) ? "s" : "p").join("");
    const flow: FlowState = { lineage: resumed?.lineage ?? run.id, states, events: 0 };
    draft.update(run, { flow, workflow: { ...run.workflow, id: graph.id, name, hash: graph.hash, input } });
    record(draft, run, "created", undefined, { definitionHash: graph.hash });
    if (resumed) {
      record(draft, run, "recovered", undefined, {
        reason: resumed.reason,
        keptSteps: steps.filter((_, index) => isDone(index)).map(({ id }) => id),
      });
    }
    return advance(draft, run, graph);
  },

  partStarted(draft, run, part) {
    const { target } = part.job!;
    const { stepId } = part.part!;
    if (target.type === "approval") {
      return record(draft, run, "step_waiting", stepId, { runId: part.id, message: target.message });
    }
    if (part.agent?.contract) record(draft, run, "agent_session_contract", stepId, part.agent.contract);
    record(draft, run, "step_started", stepId, { runId: part.id, attempt: part.attempt });
  },

  partEnded(draft, run, part) {
    const graph = graphOf(draft, run);
    const flow = run.flow!;
    const { status, exitCode, error, durationMs, reason, decidedBy } = part;
    const index = graph.indexOf.get(part.part!.stepId!)!;
    const { id, continueOnFailure } = graph.definition.steps[index]!;
    const state = stateOf(part);
    flow.states = flow.states.slice(0, index) + state + flow.states.slice(index + 1);
    record(draft, run, `step_${STEP_STATES[state]}`, id, { runId: part.id, exitCode, error, durationMs, decidedBy });
    // A crash is not the step's own failure, so `continueOnFailure` does not pass over it.
    if (state !== "s" && state !== "b" && (!continueOnFailure || status === "abandoned") && !flow.failure) {
      // A run that a budget stops after some of its work is done has not been skipped.
      const ending = reason === "budget" && flow.states.includes("s") ? "failed" : status;
      const { failureClass, retryAt } = part;
      flow.failure = { status: ending, reason, failureClass, retryAt, error: `Step ${quote(id)}: ${error ?? status}` };
    }
    return run.stopCause === undefined ? advance(draft, run, graph) : { start: [] };
  },

  ended(draft, run) {
    const flow = run.flow!;
    flow.states = flow.states.replace(/[pr]/g, run.status === "cancelled" ? "c" : "u");
    record(draft, run, workflowStatusOf(run), undefined, { error: run.error });
  },
};
