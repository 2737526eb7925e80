import { ITEM_STATUSES } from "../../core/routes/item.ts";
import type { WorkItemView } from "../../core/routes/view.ts";
import type { Answer, Call } from "../command.ts";
import { warnIfNoDaemon } from "../connect.ts";
import { moment, relative, shortId, statusSpan } from "../terminal/format.ts";
import { fields, table } from "../terminal/layout.ts";
import { oneOf, option, usage, wholeNumber } from "../values.ts";
import { gather } from "../workflows/pages.ts";

const limitOf = (input: { limit?: string }) => option(input, "limit", wholeNumber(1)) ?? 50;

function status({ status }: WorkItemView) {
  const like = { deferred: "paused", admitted: "queued", dead_letter: "failed" }[status as string];
  return statusSpan(like ?? status, status);
}

/** `loops routes list` */
export async function list(
  { input, connect }: Call<{ status?: string; routeKey?: string; limit?: string }>,
): Promise<Answer> {
  const filter = { status: option(input, "status", oneOf(ITEM_STATUSES)), routeKey: input.routeKey };
  const { app } = await connect();
  const items = await gather<WorkItemView>(
    limitOf(input),
    async (limit, had) => (await app.listWorkItems({ ...filter, limit, offset: had.length })).workItems,
  );
  return {
    json: items,
    text: () =>
      items.length === 0 ? ["No work items."] : table(items, [
        { title: "ID", cell: (item) => shortId(item.id) },
        { title: "ROUTE", cell: (item) => item.routeName ?? item.routeKey },
        { title: "SUBJECT", cell: (item) => item.subjectRef, flexible: true },
        { title: "STATUS", cell: status },
        { title: "ATTEMPTS", cell: (item) => String(item.attempts) },
        { title: "UPDATED", cell: (item) => relative(item.updatedAt) },
        { title: "REASON", cell: (item) => item.lastReason ?? "", flexible: true },
      ]),
  };
}

/** `loops routes show` */
export async function show({ input, connect }: Call<{ id: string }>): Promise<Answer> {
  const { workItem: item, ...linked } = await (await connect()).app.getWorkItem({ id: input.id });
  return {
    json: { item, ...linked },
    text: () =>
      fields({
        Item: item.id,
        Status: status(item),
        Reason: item.lastReason,
        Route: item.routeName ?? item.routeKey,
        Event: `${item.sourceType} ${item.sourceRef}`,
        Subject: item.subjectRef,
        Key: item.idempotencyKey,
        Project: item.projectKey,
        Group: item.projectGroup,
        Template: linked.invocation?.templateId,
        Attempts: item.attempts,
        "Gate deaths": item.gateDeaths || undefined,
        "Next attempt": item.nextAttemptAt && moment(item.nextAttemptAt),
        Requeued: item.requeueReason,
        Run: item.workflowRunId,
        Received: moment(item.createdAt),
      }),
  };
}

/** `loops routes invocations` */
export async function invocations({ input, connect }: Call<{ limit?: string }>): Promise<Answer> {
  const { app } = await connect();
  const page = async (limit: number, { length }: readonly unknown[]) =>
    (await app.listInvocations({ limit, offset: length })).invocations;
  const found = await gather(limitOf(input), page);
  return {
    json: found,
    text: () =>
      found.length === 0 ? ["No invocations."] : table(found, [
        { title: "ID", cell: ({ id }) => id },
        { title: "RECEIVED", cell: ({ createdAt }) => relative(createdAt) },
        { title: "TEMPLATE", cell: ({ templateId }) => templateId },
        { title: "KEY", cell: ({ sourceRef }) => sourceRef.dedupeKey, flexible: true },
      ]),
  };
}

/** `loops routes requeue` */
export async function requeue(call: Call<{ id: string; reason?: string; keepAttempts?: boolean }>): Promise<Answer> {
  const { id, reason, keepAttempts } = call.input;
  if (!reason?.trim()) throw usage("Missing --reason: say why the item should run again");
  const connection = await call.connect();
  const { workItem } = await connection.app.requeueWorkItem({ id, reason, keepAttempts });
  warnIfNoDaemon(connection);
  return { json: workItem, text: () => [["Requeued work item ", shortId(workItem.id), ", now ", status(workItem)]] };
}

/** `loops routes cancel` */
export async function cancel(
  { input: { id, reason }, connect }: Call<{ id: string; reason?: string }>,
): Promise<Answer> {
  const { workItem } = await (await connect()).app.cancelWorkItem({ id, reason });
  return { json: workItem, text: () => [`Cancelled work item ${shortId(workItem.id)}`] };
}
