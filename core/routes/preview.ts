import type { Store } from "../ports.ts";
import { findTemplate } from "../templates/find.ts";
import { type Answer, answerOf } from "./answer.ts";
import { identify } from "./identify.ts";
import type { Request } from "./item.ts";
import { planOf } from "./plan.ts";
import type { Locate } from "./project.ts";
import { nameOf, workflowOf } from "./workflow.ts";

/** What an event would run, whatever the caps and earlier deliveries. Only a custom template needs the store. */
export async function preview(request: Request, store?: Store, locate?: Locate): Promise<Answer> {
  const identity = identify(request);
  if (identity.ineligible) return answerOf.ineligible(request.event, identity, identity.ineligible);
  const plan = await planOf(request, locate);
  const name = await nameOf(plan, identity.idempotencyKey);
  return answerOf.preview(plan, identity, await workflowOf(plan, await findTemplate(store, plan.templateId), name));
}
