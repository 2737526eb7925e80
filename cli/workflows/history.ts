import type { LoopsApplication } from "../../core/application.ts";
import type { OutputOf } from "../../core/capabilities.ts";
import { roughDuration } from "../../core/schedules/relative.ts";
import type { WorkflowRunView } from "../../core/workflows/view.ts";
import type { Answer, Call, Line } from "../command.ts";
import { localTime, moment, relative, shortId, statusSpan } from "../terminal/format.ts";
import { fields, table } from "../terminal/layout.ts";
import { option, wholeNumber } from "../values.ts";
import { gather } from "./pages.ts";
import { stepTable } from "./steps.ts";

type Event = OutputOf<"listWorkflowEvents">["events"][number];

/** Runs of workflows as a table. */
export function workflowRunTable(runs: WorkflowRunView[]): Line[] {
  return table(runs, [
    { title: "ID", cell: ({ id }) => ({ text: shortId(id), style: "dim" }) },
    { title: "WORKFLOW", cell: ({ workflowName }) => workflowName, flexible: true },
    { title: "STATUS", cell: ({ status }) => statusSpan(status) },
    { title: "WHEN", cell: (run) => relative(run.startedAt ?? run.createdAt) },
    { title: "TOOK", cell: ({ durationMs }) => durationMs === undefined ? "-" : roughDuration(durationMs) },
    { title: "DETAIL", cell: ({ error = "" }) => error, flexible: true },
  ]);
}

/** `loops workflows runs` */
export async function runs({ input, connect }: Call<{ workflow?: string; limit?: string }>): Promise<Answer> {
  const limit = option(input, "limit", wholeNumber(1)) ?? 50;
  const { app } = await connect();
  const found = await gather<WorkflowRunView>(
    limit,
    async (limit, had) =>
      (await app.listWorkflowRuns({ workflowId: input.workflow, limit, offset: had.length })).workflowRuns,
  );
  return { json: found, text: () => found.length === 0 ? ["No runs."] : workflowRunTable(found) };
}

function eventsOf(app: LoopsApplication, id: string, limit: number): Promise<Event[]> {
  return gather<Event>(limit, async (limit, had) => {
    const from = had.at(-1);
    return (await app.listWorkflowEvents({ id: from?.workflowRunId ?? id, after: from?.sequence, limit })).events;
  });
}

/** `loops workflows inspect` */
export async function inspect({ input, json, connect }: Call<{ run: string }>): Promise<Answer> {
  const { app } = await connect();
  const { workflowRun: run } = await app.getWorkflowRun({ id: input.run });
  const [{ steps }, events] = await Promise.all([
    app.listWorkflowSteps({ id: run.id }),
    json ? eventsOf(app, run.id, Infinity) : [],
  ]);
  return {
    json: { workflowRun: run, steps, events },
    text: () => [
      ...fields({
        Workflow: { text: run.workflowName, style: "bold" },
        Run: run.id,
        Status: statusSpan(run.status),
        Started: run.startedAt && moment(run.startedAt),
        Took: run.durationMs !== undefined && roughDuration(run.durationMs),
        Input: Object.entries(run.input ?? {}).map(([key, value]) => `${key}=${value}`).join(" "),
        Error: run.error,
      }),
      "",
      ...stepTable(run, steps),
    ],
  };
}

function detailOf({ payload = {} }: Event): string {
  return Object.entries(payload).filter(([key]) => key !== "runId")
    .map(([key, value]) => `${key}=${JSON.stringify(value)}`).join(" ");
}

/** `loops workflows events` */
export async function events({ input, connect }: Call<{ run: string; limit?: string }>): Promise<Answer> {
  const limit = option(input, "limit", wholeNumber(1)) ?? 200;
  const found = await eventsOf((await connect()).app, input.run, limit);
  const footer = !input.limit && found.length === limit ? [`The first ${limit}; show more with --limit`] : [];
  return {
    json: found,
    text: () =>
      found.length === 0 ? ["No events."] : [
        ...table(found, [
          { title: "#", cell: ({ sequence }) => ({ text: String(sequence), style: "dim" }) },
          { title: "TIME", cell: ({ createdAt }) => localTime(createdAt) },
          { title: "EVENT", cell: ({ eventType }) => statusSpan(eventType.replace("step_", ""), eventType) },
          { title: "STEP", cell: ({ stepId = "" }) => stepId },
          { title: "DETAIL", cell: detailOf, flexible: true },
        ]),
        ...footer,
      ],
  };
}
