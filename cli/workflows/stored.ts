import { quote } from "../../core/errors.ts";
import type { Step } from "../../core/workflows/workflow.ts";
import type { Answer, Call } from "../command.ts";
import { moment, relative, shortId, statusSpan } from "../terminal/format.ts";
import { fields, table } from "../terminal/layout.ts";
import { atMostOne, oneOf, option, wholeNumber } from "../values.ts";
import { graphTable } from "./graph_table.ts";
import { gather } from "./pages.ts";

/** `loops workflows list` */
export async function list(
  { input, connect }: Call<{ status?: string; all?: boolean; limit?: string; offset?: string }>,
): Promise<Answer> {
  const status = atMostOne(input, "status", "all") === "all"
    ? "all"
    : option(input, "status", oneOf(["active", "archived", "all"] as const));
  const [limit = Infinity, offset = 0] = [
    option(input, "limit", wholeNumber(1)),
    option(input, "offset", wholeNumber(0)),
  ];
  const { app } = await connect();
  const workflows = await gather<Awaited<ReturnType<typeof app.getWorkflow>>["workflow"]>(
    limit,
    async (limit, had) => (await app.listWorkflows({ status, limit, offset: offset + had.length })).workflows,
  );
  return {
    json: workflows,
    text: () =>
      workflows.length === 0 ? ["No workflows."] : table(workflows, [
        { title: "ID", cell: ({ id }) => ({ text: shortId(id), style: "dim" }) },
        { title: "NAME", cell: ({ name }) => name, flexible: true },
        { title: "STATUS", cell: ({ status }) => statusSpan(status) },
        { title: "STEPS", cell: ({ steps }) => String(steps.length) },
        { title: "CREATED", cell: ({ createdAt }) => relative(createdAt) },
        { title: "DESCRIPTION", cell: ({ description = "" }) => description, flexible: true },
      ]),
  };
}

function actionOf({ target }: Step): string {
  if (target.type === "command") return [target.command, ...target.args ?? []].join(" ");
  return target.type === "agent"
    ? `agent: ${target.provider}`
    : `approval${target.message ? `: ${target.message}` : ""}`;
}

function rulesOf({ when = "success", attempts = 1, continueOnFailure, blockedExitCodes, runsOn, goal }: Step): string {
  return [
    when !== "success" && (when === "always" ? "always" : "on failure"),
    attempts > 1 && `${attempts} attempts`,
    continueOnFailure && "may fail",
    blockedExitCodes?.length && `blocks on ${blockedExitCodes.join("/")}`,
    runsOn && `on ${[runsOn].flat().join("+")}`,
    goal && "goal",
  ].filter(Boolean).join(", ");
}

/** `loops workflows show` */
export async function show({ input, connect }: Call<{ workflow: string }>): Promise<Answer> {
  const { workflow } = await (await connect()).app.getWorkflow({ id: input.workflow });
  return {
    json: workflow,
    text: () => [
      ...fields({
        Name: { text: workflow.name, style: "bold" },
        Id: workflow.id,
        Description: workflow.description,
        Status: statusSpan(workflow.status),
        Version: workflow.version,
        Hash: workflow.definitionHash,
        Goal: workflow.goal?.objective,
        Parallel: workflow.maxParallel && `up to ${workflow.maxParallel} at once`,
        Created: moment(workflow.createdAt),
      }),
      "",
      ...graphTable(workflow.steps, [
        { title: "RUNS", cell: actionOf, flexible: true },
        { title: "RULES", cell: rulesOf, flexible: true },
      ]),
    ],
  };
}

/** `loops workflows archive` */
export async function archive({ input, connect }: Call<{ workflow: string }>): Promise<Answer> {
  const { workflow } = await (await connect()).app.archiveWorkflow({ id: input.workflow });
  return { json: workflow, text: () => [`Archived workflow ${quote(workflow.name)} (${shortId(workflow.id)})`] };
}
