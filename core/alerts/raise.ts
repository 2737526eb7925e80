import type { LoopDraft } from "../loops/draft.ts";
import type { Loop } from "../loops/loop.ts";
import { put } from "../records.ts";
import { type AlertState, type News, TROUBLES } from "./alert.ts";
import { newDelivery } from "./delivery.ts";
import { targetOf } from "./target.ts";
import { Review } from "./troubles.ts";

/** Each approval, and the gravest other trouble. Pausing a loop silences all but its approvals. */
function worthReminding({ status }: Loop, troubles: AlertState["troubles"]): News[] {
  const gravest = status === "active" ? TROUBLES.map((event) => troubles[event]).find(Boolean) : undefined;
  return Object.values(troubles).filter((news) => news === gravest || news.event === "approval");
}

/** The troubles that began in this decision, or the recovery from the last. */
function changesOf(before: AlertState["troubles"], { troubles, relief }: Review): News[] {
  const begun = Object.entries(troubles).filter(([key]) => !before[key]).map(([, news]) => news);
  const ended = TROUBLES.flatMap((event) => before[event] ?? []);
  if (!relief || ended.length === 0 || TROUBLES.some((event) => troubles[event])) return begun;
  return [{ ...relief, since: Math.min(...ended.map(({ since }) => since!)) }, ...begun];
}

/** Brings a loop's alert state up to date with a decision, and adds to it the outbox rows that tell of the change. */
export function raiseAlerts(draft: LoopDraft): void {
  const { loop, now, shared: { alertFacts: facts } } = draft;
  if (!facts) return;
  const targets = new Set(loop.notify ?? facts.settings.notify);
  if (targets.size === 0) return void (loop.alert = undefined);

  const review = new Review(draft, facts);
  const { troubles, unclaimed } = review;
  // A routed run's loop lasts for one attempt. How that ends is news about its route, which tells it.
  if (loop.routing) { for (const event of ["failing", "budget"]) delete troubles[event]; }
  const lasting = worthReminding(loop, troubles);
  const remindEveryMs = (loop.remindEveryMs ?? facts.settings.remindEveryMs) || Infinity;
  const news = changesOf(loop.alert?.troubles ?? {}, review);
  let toldAt = news.length > 0 ? now : Math.min(loop.alert?.toldAt ?? now, now);
  if (toldAt + remindEveryMs <= now) {
    news.push(...lasting.map((trouble) => ({ ...trouble, reminder: true })));
    toldAt = now;
  }
  const remindAt = lasting.length > 0 ? toldAt + remindEveryMs : Infinity;
  const dueAt = Math.min(remindAt, unclaimed?.checkAt ?? Infinity);
  loop.alert = Object.keys(troubles).length === 0 && !unclaimed ? undefined : {
    troubles,
    unclaimed,
    toldAt: lasting.length > 0 ? toldAt : undefined,
    dueAt: dueAt === Infinity ? undefined : dueAt,
  };

  for (const target of news.length + review.verdicts.length > 0 ? targets : []) {
    for (const item of targetOf(target).kind === "ping" ? review.verdicts : news) {
      draft.changes.push(put("deliveries", newDelivery(target, item, loop, now)));
      draft.shared.queuedAlerts = true;
    }
  }
}
