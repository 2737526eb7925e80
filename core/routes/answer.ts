import * as z from "zod/mini";
import { compact } from "../fields.ts";
import { loopSchema, loopView } from "../loops/view.ts";
import { definitionView, workflowRunSchema, workflowRunView, workflowSchema, workflowView } from "../workflows/view.ts";
import { type WorkflowDefinition, workflowDefinitionSchema } from "../workflows/workflow.ts";
import type { Admitted } from "./admission.ts";
import type { Envelope } from "./event.ts";
import type { Identity } from "./identify.ts";
import type { Invocation, WorkItem } from "./item.ts";
import { DEFAULT_PROVIDER, type Plan } from "./plan.ts";
import { invocationSchema, invocationView, workItemSchema, workItemView } from "./view.ts";

/** What became of a delivery. */
export const answerSchema = () =>
  z.object({
    outcome: z.enum(["created", "deduped", "throttled", "ineligible", "preview"]),
    idempotencyKey: z.string(),
    event: z.object({ id: z.string(), type: z.string(), source: z.string() }),
    deduped: z.boolean(),
    ...z.partial(z.object({
      dedupedBy: z.enum(["work-item", "body-hash"]),
      deadLettered: z.boolean(),
      skipped: z.boolean(),
      queuedAtSource: z.boolean(),
      /** This delivery made the item wait; it was not waiting already. */
      recorded: z.boolean(),
      dryRun: z.boolean(),
      reason: z.string(),
      taskId: z.string(),
      eligibility: z.object({ eligible: z.boolean(), reason: z.string() }),
      invocation: invocationSchema(),
      workItem: workItemSchema(),
      workflow: z.union([workflowSchema(), workflowDefinitionSchema()]),
      workflowRun: workflowRunSchema(),
      loop: loopSchema(),
      throttle: z.object({
        allowed: z.boolean(),
        projectPath: z.string(),
        limits: z.array(z.object({ subject: z.string(), limit: z.int() })),
      }),
      providerRouting: z.object({ provider: z.string(), rule: z.optional(z.string()) }),
    })).shape,
  });

export type Answer = z.output<ReturnType<typeof answerSchema>>;

const about = ({ id, type, source }: Envelope, { idempotencyKey }: { idempotencyKey: string }) => ({
  idempotencyKey,
  event: { id, type, source },
  deduped: false,
});

const judged = ({ project, caps, settings, rule }: Plan, allowed: boolean) => ({
  throttle: {
    allowed,
    projectPath: project.path,
    limits: caps.flatMap(({ subject, limit }) => limit === undefined ? [] : { subject, limit }),
  },
  providerRouting: compact({ provider: settings.provider ?? DEFAULT_PROVIDER, rule }),
});

/** The answer for each way that a delivery can go. */
export const answerOf = {
  ineligible: (event: Envelope, identity: Identity, reason: string): Answer =>
    compact({
      outcome: "ineligible",
      ...about(event, identity),
      skipped: true,
      reason,
      taskId: identity.taskId,
      eligibility: { eligible: false, reason },
    }),

  preview: (plan: Plan, identity: Identity, definition: WorkflowDefinition): Answer => ({
    outcome: "preview",
    ...about(plan.request.event, identity),
    dryRun: true,
    workflow: definitionView(definition),
    ...judged(plan, true),
  }),

  deduped: (event: Envelope, item: WorkItem, dedupedBy: Answer["dedupedBy"]): Answer =>
    compact({
      outcome: "deduped",
      ...about(event, item),
      deduped: true,
      dedupedBy,
      deadLettered: item.status === "dead_letter" || undefined,
      workItem: workItemView(item),
    }),

  offered(offer: { item: WorkItem; admitted?: Admitted; invocation: Invocation; plan: Plan; isNew: boolean }): Answer {
    const { item, admitted, invocation, plan, isNew } = offer;
    const shared = {
      ...about(plan.request.event, item),
      invocation: invocationView(invocation),
      workItem: workItemView(item),
      ...judged(plan, admitted !== undefined),
    };
    if (!admitted) {
      const reason = item.lastReason;
      return { outcome: "throttled", skipped: true, queuedAtSource: true, recorded: isNew, reason, ...shared };
    }
    const { workflow, loop, run } = admitted;
    const made = { workflow: workflowView(workflow), workflowRun: workflowRunView(run), loop: loopView(loop) };
    return { outcome: "created", ...shared, ...made };
  },
};
