import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { decide } from "../decide.ts";
import { LoopsError, quote } from "../errors.ts";
import { compact, paging, reference, text } from "../fields.ts";
import { isIdPrefix } from "../ids.ts";
import { loopSchema, loopView } from "../loops/view.ts";
import type { Context, Store } from "../ports.ts";
import { workflowRunSchema, workflowRunView, workflowSchema, workflowView } from "../workflows/view.ts";
import { Admission } from "./admission.ts";
import { hasFailed, isFinal, isWaiting, ITEM_STATUSES, type WorkItem } from "./item.ts";
import { NO_LINKS } from "./outcome.ts";
import { catchUp, offerWaiting } from "./sweep.ts";
import { invocationSchema, invocationView, workItemSchema, workItemView } from "./view.ts";

const byId = () => z.strictObject({ id: reference() });
const itemAnswer = () => z.object({ workItem: workItemSchema() });

async function findItem(store: Store, id: string): Promise<WorkItem> {
  const [item, other] = isIdPrefix(id) ? await store.routes.itemsWithIdPrefix(id) : [];
  if (other) {
    throw new LoopsError("AMBIGUOUS_NAME", `Cannot tell which work item ${quote(id)} means: several ids start so`);
  }
  if (!item) throw new LoopsError("WORK_ITEM_NOT_FOUND", `Work item ${quote(id)} not found`);
  return item;
}

async function changeItem(context: Context, id: string, change: (admission: Admission, item: WorkItem) => unknown) {
  await catchUp(context);
  return await decide(context, async (store, now) => {
    const admission = await Admission.open(context, store, now);
    const item = await findItem(store, id);
    await change(admission, item);
    return { changes: admission.decision(), answer: { workItem: workItemView(admission.current(item)) } };
  });
}

export const listWorkItems = capability({
  summary: "List the work items that events became, newest first",
  access: "read",
  route: "GET /v1/work-items",
  input: () =>
    z.strictObject({ status: z.optional(z.enum(ITEM_STATUSES)), routeKey: z.optional(reference()), ...paging(100) }),
  output: () => z.object({ workItems: z.array(workItemSchema()) }),
  async handler(context, input) {
    await catchUp(context);
    return { workItems: (await context.store.routes.items(input, input)).map(workItemView) };
  },
});

export const getWorkItem = capability({
  summary: "Show a work item with its invocation and its latest run, by id or unique id prefix",
  access: "read",
  route: "GET /v1/work-items/{id}",
  input: byId,
  output: () =>
    z.extend(
      itemAnswer(),
      z.partial(z.object({
        invocation: invocationSchema(),
        workflow: workflowSchema(),
        workflowRun: workflowRunSchema(),
        loop: loopSchema(),
      })).shape,
    ),
  async handler(context, { id }) {
    await catchUp(context);
    const { store } = context;
    const item = await findItem(store, id);
    const linked = (id?: string) => id ? [id] : [];
    const [[invocation], [workflow], [loop], [run]] = await Promise.all([
      store.get("invocations", [item.invocationId]),
      store.get("workflows", linked(item.workflowId)),
      store.get("loops", linked(item.workflowId)),
      store.get("runs", linked(item.workflowRunId)),
    ]);
    return compact({
      workItem: workItemView(item),
      invocation: invocation && invocationView(invocation),
      workflow: workflow && workflowView(workflow),
      workflowRun: run && workflowRunView(run),
      loop: loop && loopView(loop),
    });
  },
});

export const requeueWorkItem = capability({
  summary: "Give a work item that has ended another run, under the caps",
  access: "write",
  route: "POST /v1/work-items/{id}/requeue",
  input: () => z.extend(byId(), { reason: text(1000, 1), keepAttempts: z.optional(z.boolean()) }),
  output: itemAnswer,
  handler: (context, { id, reason, keepAttempts }) =>
    changeItem(context, id, async (admission, item) => {
      if (!isFinal(item)) {
        throw new LoopsError("WORK_ITEM_BUSY", `Cannot requeue work item ${item.id}: it is still ${item.status}`);
      }
      const counters = keepAttempts ? {} : { attempts: 0, gateDeaths: 0, deferrals: undefined };
      admission.update(item, { status: "queued", ...NO_LINKS, ...counters, requeueReason: reason, lastReason: reason });
      await offerWaiting(admission, [item]);
    }),
});

export const cancelWorkItem = capability({
  summary: "Cancel a work item that is waiting, or write off one that failed. One that is admitted ends with its run",
  access: "write",
  route: "POST /v1/work-items/{id}/cancel",
  input: () => z.extend(byId(), { reason: z.optional(text(1000, 1)) }),
  output: itemAnswer,
  handler: (context, { id, reason = "Cancelled on request" }) =>
    changeItem(context, id, (admission, item) => {
      if (!isWaiting(item) && !hasFailed(item)) {
        const cause = isFinal(item) ? "it has already ended" : `it is ${item.status}; cancel run ${item.workflowRunId}`;
        throw new LoopsError("WORK_ITEM_BUSY", `Cannot cancel work item ${item.id}: ${cause}`);
      }
      admission.update(item, { status: "cancelled", lastReason: reason });
    }),
});

export const listInvocations = capability({
  summary: "List the events that were recorded, newest first",
  access: "read",
  route: "GET /v1/invocations",
  input: () => z.strictObject(paging(100)),
  output: () => z.object({ invocations: z.array(invocationSchema()) }),
  handler: async ({ store }, page) => ({ invocations: (await store.routes.invocations(page)).map(invocationView) }),
});

export const getInvocation = capability({
  summary: "Show one recorded event",
  access: "read",
  route: "GET /v1/invocations/{id}",
  input: byId,
  output: () => z.object({ invocation: invocationSchema() }),
  async handler({ store }, { id }) {
    const [invocation] = await store.get("invocations", [id]);
    if (!invocation) throw new LoopsError("INVOCATION_NOT_FOUND", `Invocation ${quote(id)} not found`);
    return { invocation: invocationView(invocation) };
  },
});
