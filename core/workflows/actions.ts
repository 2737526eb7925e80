import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { decide } from "../decide.ts";
import { LoopsError, quote } from "../errors.ts";
import { compact, reference, text } from "../fields.ts";
import { draftOfRun } from "../loops/change.ts";
import { checkNotArchived } from "../loops/find.ts";
import { argument, placeFields, variables, type WorkflowTarget } from "../loops/target.ts";
import { scrubText } from "../output/scrub.ts";
import { manualModeFields, queueManualRun, startManually } from "../runs/manual.ts";
import { isOpen, type Run } from "../runs/run.ts";
import { finish } from "../work/parts.ts";
import { settle } from "../work/settle.ts";
import { checkInput } from "./check.ts";
import { checkActive, findWorkflow, findWorkflowRun } from "./find.ts";
import { loadGraph } from "./graph.ts";
import { statesToResume } from "./progress.ts";
import { workflowRunSchema, workflowRunView } from "./view.ts";
import type { Workflow, WorkflowOrigin } from "./workflow.ts";

/** The fields that make a queued run one of this workflow. */
export function workflowRunFields(
  { id, definition, hash }: Workflow,
  start: Pick<WorkflowOrigin, "input" | "place" | "idempotencyKey">,
): Pick<Run, "workflow" | "job"> {
  checkInput(definition, start.input);
  const target: WorkflowTarget = { type: "workflow", workflowId: id, input: start.input, ...start.place };
  return { workflow: { id, name: definition.name, hash, ...start }, job: { target } };
}

function differenceOf(origin: WorkflowOrigin, { hash }: Workflow, input: Record<string, string> = {}) {
  if (origin.hash !== hash) return "another definition";
  const earlier = origin.input ?? {};
  return Object.keys({ ...earlier, ...input }).some((key) => earlier[key] !== input[key]) ? "other input" : undefined;
}

export const runWorkflow = capability({
  summary: "Run a workflow once; the same idempotency key again gives the same run",
  access: "write",
  route: "POST /v1/workflows/{id}/run",
  input: () =>
    z.strictObject({
      id: reference(),
      ...manualModeFields(),
      input: z.optional(variables(argument())),
      idempotencyKey: z.optional(text(500, 1)),
      ...z.pick(z.object(placeFields()), { cwd: true, path: true, envFile: true }).shape,
    }),
  output: () => z.object({ workflowRun: workflowRunSchema() }),
  async handler(context, { id, mode, wait, input, idempotencyKey, ...place }) {
    const run = await startManually(context, { mode, wait }, async (store, request) => {
      const workflow = await findWorkflow(store, id);
      const earlier = idempotencyKey === undefined ? undefined : await store.workflows.runWithKey(idempotencyKey);
      const difference = earlier && differenceOf(earlier.workflow!, workflow, input);
      if (difference) {
        const message = `Cannot reuse the key ${quote(idempotencyKey!)}: run ${earlier.id} has it with ${difference}`;
        throw new LoopsError("WORKFLOW_RUN_DEFINITION_CONFLICT", message);
      }
      if (earlier) return { run: earlier, changes: [] };
      checkActive(workflow);
      const fields = workflowRunFields(workflow, { input, idempotencyKey, place });
      await context.host?.checkTarget(fields.job!.target as WorkflowTarget, { program: false });
      return queueManualRun(store, (await store.get("loops", [workflow.id]))[0]!, request, fields);
    });
    return { workflowRun: workflowRunView(run) };
  },
});

export const recoverWorkflowRun = capability({
  summary: "Carry on a run that did not get through, as a new run that keeps its finished steps and their outputs",
  access: "operate",
  route: "POST /v1/workflow-runs/{id}/recover",
  input: () =>
    z.strictObject({
      id: reference(),
      reason: z.optional(text(1000, 1)),
      ...manualModeFields(),
      mode: z._default(manualModeFields().mode, "schedule"),
    }),
  output: () => z.object({ workflowRun: workflowRunSchema(), recoveredSteps: z.array(z.string()) }),
  async handler(context, input) {
    await context.host?.recover();
    const old = await findWorkflowRun(context.store, input.id);
    const { flow, workflow: origin } = old;
    const refuse = (cause: string) =>
      new LoopsError("WORKFLOW_RUN_NOT_RECOVERABLE", `Cannot recover run ${old.id}: ${cause}`);
    if (isOpen(old)) {
      throw new LoopsError("WORKFLOW_RUN_HAS_LIVE_STEPS", `Cannot recover run ${old.id}: it is still going`);
    }
    if (old.status === "succeeded" || old.parents || !flow) {
      throw refuse(old.parents ? "it is part of a goal" : "it has nothing to carry on");
    }
    const workflow = await findWorkflow(context.store, origin!.id);
    const run = await startManually(context, input, async (store, request) => {
      const loop = (await store.get("loops", [old.loopId]))[0]!;
      checkNotArchived(loop);
      // The key lets only one run carry this one on, so that no step runs twice side by side.
      const idempotencyKey = `recovery of ${old.id}`;
      const later = await store.workflows.runWithKey(idempotencyKey);
      const retried = (await store.runs.list({ loopId: loop.id }, { limit: 100 })).find((other) =>
        other.trigger === old.trigger && other.scheduledFor === old.scheduledFor && other.attempt > old.attempt
      );
      if (later ?? retried) throw refuse(`run ${(later ?? retried)!.id} already carries it on`);
      const fields = workflowRunFields(workflow, { input: origin!.input, place: origin!.place, idempotencyKey });
      if (loop.target.type === "workflow" && !loop.internal) {
        fields.job!.target = { ...loop.target, workflowId: workflow.id, input: origin!.input };
      }
      const resume = {
        lineage: flow.lineage,
        states: flow.states,
        hash: origin!.hash,
        reason: input.reason && scrubText(input.reason),
      };
      return queueManualRun(store, loop, request, { ...fields, resume });
    });
    const states = statesToResume((await loadGraph(context.store, workflow.id, workflow.hash))!, flow.states);
    const recoveredSteps = workflow.definition.steps.filter((_, index) => states[index] === "p").map(({ id }) => id);
    return { workflowRun: workflowRunView(run), recoveredSteps };
  },
});

export const decideApproval = capability({
  summary: "Approve or reject a step that waits for a person",
  access: "write",
  route: "POST /v1/workflow-runs/{id}/steps/{stepId}/decision",
  input: () =>
    z.strictObject({
      id: reference(),
      stepId: reference(),
      decision: z.enum(["approve", "reject"]),
      reason: z.optional(text(1000, 1)),
    }),
  output: () => z.object({ workflowRun: workflowRunSchema() }),
  async handler(context, { id, stepId, decision, reason }) {
    // Else the next step would be kept for the process that began the run, even if that has died.
    await context.host?.recover();
    return decide(context, async (store, now) => {
      const found = await findWorkflowRun(store, id);
      const draft = await draftOfRun(store, found, now);
      const step = draft.openRuns({ parts: true }).find(({ parents, part }) =>
        parents?.at(-1) === found.id && part!.stepId === stepId
      );
      if (step?.job?.target.type !== "approval") {
        const { steps } = (await findWorkflow(store, found.workflow!.id)).definition;
        throw steps.some((other) => other.id === stepId)
          ? new LoopsError(
            "WORKFLOW_RUN_NOT_RUNNING",
            `Cannot ${decision} step ${quote(stepId)}: it is not waiting for approval`,
          )
          : new LoopsError("WORKFLOW_STEP_NOT_FOUND", `Step ${quote(stepId)} not found in run ${found.id}`);
      }
      if (now >= (step.job!.deadlineAt ?? Infinity)) {
        throw new LoopsError("WORKFLOW_RUN_NOT_RUNNING", `Cannot ${decision} step ${quote(stepId)}: its time is up`);
      }
      const decidedBy = context.actor.id;
      const note = reason && scrubText(reason);
      draft.update(step, { outputs: compact({ by: decidedBy, reason: note ?? "" }) });
      const rejection = {
        status: "failed",
        error: `Rejected by ${decidedBy}${note ? `: ${note}` : ""}`,
        failureClass: "refused",
      } as const;
      finish(draft, step, { decidedBy, ...decision === "approve" ? { status: "succeeded" } : rejection });
      settle(draft);
      return { changes: draft.decision(), answer: { workflowRun: workflowRunView(draft.include(found)) } };
    });
  },
});
