import { inBatches } from "../batching.ts";
import { decide } from "../decide.ts";
import { LoopsError } from "../errors.ts";
import type { Context } from "../ports.ts";
import { put } from "../records.ts";
import { Admission, newItem } from "./admission.ts";
import { type Answer, answerOf } from "./answer.ts";
import type { Identity } from "./identify.ts";
import { type Invocation, isFinal, isWaiting, type Request, uniqueKey, type WorkItem } from "./item.ts";
import type { Plan } from "./plan.ts";
import { MAX_ATTEMPTS } from "./settings.ts";
import { catchUp, isRefusal } from "./sweep.ts";

/** The most items of a tenant that have not ended. */
export const MAX_OPEN_ITEMS = 100_000;

/** An eligible event on its way in. */
export interface Delivery {
  request: Request;
  identity: Identity;
  /** The id of its `SignedDelivery`. */
  signedAs?: string;
  /** A repeat of the same call gets the first answer. */
  requestKey?: string;
}

/** What the deliveries of one batch could be repeats of. It learns of each new item, as two may be the same. */
interface Known {
  byKey: Map<string, WorkItem>;
  bySignature: Map<string, WorkItem>;
  invocations: Map<string, Invocation>;
  changedInvocations: Map<string, Invocation>;
  answers: Map<string, Answer>;
  /** For the deliveries that look new. */
  plans: Map<Request, Plan>;
}

const keysOf = ({ routeKey, keys }: Identity) => keys.map((idempotencyKey) => uniqueKey({ routeKey, idempotencyKey }));

async function readKnown({ store }: Admission, deliveries: readonly Delivery[]): Promise<Known> {
  const [items, signed, requests] = await Promise.all([
    store.routes.itemsWithKeys(deliveries.flatMap(({ identity }) => keysOf(identity))),
    store.get("signedDeliveries", deliveries.flatMap(({ signedAs }) => signedAs ?? [])),
    store.get("requests", deliveries.flatMap(({ requestKey }) => requestKey ?? [])),
  ]);
  const mayChange = items.filter((item) => isWaiting(item) || item.routeKey === "todos-task");
  const [replayed, invocations] = await Promise.all([
    store.get("workItems", signed.map(({ itemId }) => itemId)),
    store.get("invocations", mayChange.map(({ invocationId }) => invocationId)),
  ]);
  return {
    byKey: new Map(items.map((item) => [uniqueKey(item), item])),
    bySignature: new Map(
      signed.flatMap(({ id, itemId }) =>
        replayed.filter((item) => item.id === itemId).map((item) => [id, item] as const)
      ),
    ),
    invocations: new Map(invocations.map((invocation) => [invocation.id, invocation])),
    changedInvocations: new Map(),
    plans: new Map(),
    answers: new Map(requests.map(({ id, answer }) => [id, answer as Answer])),
  };
}

/** Hashing a workflow waits for another thread, so a batch begins them all at once. A refusal comes again in turn. */
async function prepareNew(admission: Admission, known: Known, deliveries: readonly Delivery[]): Promise<void> {
  const firsts = new Map(deliveries.toReversed().map((delivery) => [keysOf(delivery.identity)[0]!, delivery]));
  const unknown = [...firsts].filter(([key]) => !known.byKey.has(key));
  await Promise.allSettled(unknown.map(async ([, { request, identity }]) => {
    const plan = await admission.plan(request);
    known.plans.set(request, plan);
    await admission.prepare(plan, identity.idempotencyKey);
  }));
}

/** A task that is still open after its run has ended gets another, after a wait and only so often. */
function readmits(admission: Admission, item: WorkItem): boolean {
  if (item.routeKey !== "todos-task" || !isFinal(item) || item.status === "dead_letter") return false;
  if (item.attempts < MAX_ATTEMPTS) return (item.nextAttemptAt ?? 0) <= admission.now;
  admission.update(item, { status: "dead_letter", lastReason: `Delivered again after ${item.attempts} attempts` });
  return false;
}

async function offer(admission: Admission, known: Known, { request, identity }: Delivery, found?: WorkItem) {
  const { now } = admission;
  const { routeKey, idempotencyKey, subjectRef } = identity;
  if ((!found || isFinal(found)) && admission.counts.open >= MAX_OPEN_ITEMS) {
    throw new LoopsError("RATE_LIMITED", `Cannot take the event: ${MAX_OPEN_ITEMS} work items have not ended`);
  }
  const { type: sourceType, id: sourceRef } = request.event;
  const offered = found ?? newItem({ routeKey, idempotencyKey, sourceType, sourceRef, subjectRef }, now);
  const earlier = known.invocations.get(offered.invocationId);
  // An event is what it first was, but a task is as it stands now.
  const event = routeKey === "todos-task" || earlier?.partial ? request.event : earlier?.event ?? request.event;
  const plan = (!found && known.plans.get(request)) || await admission.plan({ ...request, event });
  const { item, admitted } = await admission.offer(offered, plan);
  const asked = ({ event, settings, routeName }: Request) => JSON.stringify([event, routeName ?? settings]);
  if (!earlier || earlier.partial || asked(earlier) !== asked(plan.request)) {
    const invocation = {
      ...plan.request,
      id: item.invocationId,
      version: known.changedInvocations.get(item.invocationId)?.version ?? (earlier?.version ?? 0) + 1,
      templateId: plan.templateId,
      idempotencyKey: item.idempotencyKey,
      subjectRef,
      projectPath: plan.project.path,
      createdAt: item.createdAt,
      updatedAt: now,
    };
    for (const invocations of [known.invocations, known.changedInvocations]) invocations.set(invocation.id, invocation);
  }
  known.byKey.set(uniqueKey(item), item);
  const invocation = known.invocations.get(item.invocationId)!;
  return { item, answer: answerOf.offered({ item, admitted, invocation, plan, isNew: !found || isFinal(found) }) };
}

async function take(admission: Admission, known: Known, delivery: Delivery): Promise<Answer> {
  const { request: { event }, identity, signedAs, requestKey } = delivery;
  const repeated = requestKey && known.answers.get(requestKey);
  if (repeated) return repeated;
  const replayed = signedAs && known.bySignature.get(signedAs);
  if (replayed) return answerOf.deduped(event, admission.current(replayed), "body-hash");
  const stored = keysOf(identity).map((key) => known.byKey.get(key)).find(Boolean);
  const found = stored && admission.current(stored);
  // Sending an event again must not cut its backoff short.
  const isDue = !found || (isWaiting(found) ? (found.nextAttemptAt ?? 0) <= admission.now : readmits(admission, found));
  const { item, answer } = isDue
    ? await offer(admission, known, delivery, found)
    : { item: found, answer: answerOf.deduped(event, admission.current(found), "work-item") };
  if (signedAs) {
    known.bySignature.set(signedAs, item);
    admission.changes.push(put("signedDeliveries", { id: signedAs, version: 1, itemId: item.id }));
  }
  if (requestKey && (answer.workflowRun || answer.recorded)) {
    known.answers.set(requestKey, answer);
    admission.changes.push(put("requests", { id: requestKey, version: 1, answer, createdAt: admission.now }));
  }
  return answer;
}

async function takeAll(context: Context, deliveries: readonly Delivery[]): Promise<(Answer | Error)[]> {
  await catchUp(context);
  return await decide({ ...context, requestKey: undefined }, async (store, now) => {
    const admission = await Admission.open(context, store, now);
    const known = await readKnown(admission, deliveries);
    await prepareNew(admission, known, deliveries);
    const answers: (Answer | Error)[] = [];
    for (const delivery of deliveries) {
      answers.push(
        await take(admission, known, delivery).catch((error) => isRefusal(error) ? error : Promise.reject(error)),
      );
    }
    for (const invocation of known.changedInvocations.values()) admission.changes.push(put("invocations", invocation));
    return { changes: admission.decision(), answer: answers };
  });
}

const takeInTurn = inBatches((calls: { context: Context; delivery: Delivery }[]) =>
  takeAll(calls[0]!.context, calls.map(({ delivery }) => delivery))
);

/** Records and admits an event. A tenant's deliveries all guard one row, so those that come together share a commit. */
export function deliver(context: Context, delivery: Delivery): Promise<Answer> {
  return takeInTurn(context.tenantId ?? context.store, { context, delivery });
}
