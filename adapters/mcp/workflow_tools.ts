import * as z from "zod/mini";
import type { InputOf } from "../../core/capabilities.ts";
import { invalid, messageOf } from "../../core/errors.ts";
import { reference } from "../../core/fields.ts";
import { notAllowed } from "./refusals.ts";
import { byOffset, exposed, flag, idOrName, limit, offset, outputFields, shapesOf, type Tool, tool } from "./tool.ts";

/** The capability checks a definition. Its full schema would be most of the tool list. */
export const definitionField = () => z.record(z.string(), z.unknown());

const EVENTS_PER_PAGE = 200;

async function read(): Promise<Tool> {
  return tool({
    description: "Show a workflow, and optionally its latest runs and their events",
    mutates: false,
    input: {
      idOrName: idOrName(),
      includeRuns: flag(),
      includeEvents: flag(),
      runLimit: limit(20),
      offset: offset(),
      ...outputFields(),
    },
    output: { ...(await shapesOf("getWorkflow")).output, runs: z.optional(z.array(z.object({}))) },
    cursors: { runs: byOffset() },
    async call({ app }, { idOrName: id, includeRuns, includeEvents, runLimit, offset, showOutput }) {
      const { workflow } = await app.getWorkflow({ id });
      if (!includeRuns) return { workflow };
      const { workflowRuns } = await app.listWorkflowRuns({ workflowId: workflow.id, limit: runLimit, offset });
      const runs = [];
      for (const run of workflowRuns) {
        runs.push({
          ...run,
          ...showOutput && await app.listWorkflowSteps({ id: run.id, showOutput }),
          ...includeEvents && { events: (await app.listWorkflowEvents({ id: run.id })).events },
        });
      }
      return { workflow, runs };
    },
  });
}

function parsed(json: string): Record<string, unknown> {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw invalid(`Invalid workflowJson: ${messageOf(error)}`);
  }
}

async function validate(): Promise<Tool> {
  return tool({
    description: "Check a workflow {name, steps: [{id, target, dependsOn}]} without storing it",
    mutates: false,
    input: {
      workflow: z.optional(definitionField()),
      workflowJson: z.optional(z.string()),
      name: z.optional(z.string()),
      preflight: flag(),
    },
    output: (await shapesOf("validateWorkflow")).output,
    call({ app, allowMutations }, { workflow, workflowJson, name, preflight }) {
      if (preflight && !allowMutations) throw notAllowed("run a preflight, which starts programs");
      if ((workflow === undefined) === (workflowJson === undefined)) {
        throw invalid("Invalid input: give either workflow or workflowJson");
      }
      const definition = { ...workflow ?? parsed(workflowJson!), ...name && { name }, preflight };
      return app.validateWorkflow(definition as InputOf<"validateWorkflow">);
    },
  });
}

async function inspect(): Promise<Tool> {
  return tool({
    description: "Show a workflow's run with its steps and events",
    mutates: false,
    input: {
      runId: reference(),
      includeEvents: flag(true),
      stepOffset: offset(),
      eventOffset: offset(),
      limit: limit(EVENTS_PER_PAGE),
      ...outputFields(),
    },
    output: {
      run: (await shapesOf("getWorkflowRun")).output.workflowRun!,
      ...(await shapesOf("listWorkflowSteps")).output,
      events: z.optional((await shapesOf("listWorkflowEvents")).output.events!),
    },
    cursors: { steps: byOffset("stepOffset"), events: byOffset("eventOffset") },
    async call({ app }, { runId, includeEvents, stepOffset, eventOffset, limit, showOutput }) {
      const { workflowRun: run } = await app.getWorkflowRun({ id: runId });
      const { steps } = await app.listWorkflowSteps({ id: run.id, showOutput });
      const page = includeEvents ? await app.listWorkflowEvents({ id: run.id, after: eventOffset, limit }) : undefined;
      return { run, steps: steps.slice(stepOffset, stepOffset + limit), events: page?.events };
    },
  });
}

/** The tools that read workflows. */
export const WORKFLOW_TOOLS: Record<string, () => Promise<Tool>> = {
  loops_workflows_list: () =>
    exposed("listWorkflows", { fields: { limit: limit() }, cursors: { workflows: byOffset() } }),
  loops_workflow_read: read,
  loops_workflow_validate: validate,
  loops_workflow_run_inspect: inspect,
};
