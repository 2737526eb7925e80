import { type News, readAlertSettings } from "../alerts/alert.ts";
import { newDelivery } from "../alerts/delivery.ts";
import { normalizeLabels } from "../loops/labels.ts";
import type { Loop } from "../loops/loop.ts";
import { scrubText } from "../output/scrub.ts";
import { put } from "../records.ts";
import type { Run } from "../runs/run.ts";
import type { Admission } from "./admission.ts";
import { hasFailed, type WorkItem } from "./item.ts";
import { routingLoop } from "./wake.ts";

/** What the tenant's targets have been told about a route, and still holds. */
export interface Trouble {
  event: "failing" | "budget";
  since: number;
  toldAt: number;
}

/** An item that has just ended or been put off, with its run and that run's steps. */
export interface Turn {
  item: WorkItem;
  runs: readonly Run[];
  runsOn?: readonly string[];
}

/** A route in the guise of a loop, which is what alerts and health speak of. Its id sorts after every loop's. */
export function loopOfRoute(routeKey: string, now: number): Loop {
  return { ...routingLoop(`route:${routeKey}`, now, { review: routeKey, after: "" }), name: `route ${routeKey}` };
}

function newsOf({ item, runs }: Turn): News | undefined {
  const runId = runs[0]?.id;
  if (item.status === "succeeded") return { event: "recovered", detail: "A run succeeded", runId };
  if (hasFailed(item)) {
    return { event: "failing", detail: scrubText(`Work item ${item.id} is ${item.status}: ${item.lastReason}`), runId };
  }
  const held = runs.find(({ reason }) => reason === "budget" || reason === "quota");
  return held && { event: "budget", detail: held.error ?? "", runId };
}

/** Alerts for a route as for one loop, so that a thousand events that fail alike make one alert and one recovery. */
export async function tellOf({ store, counts, changes, now }: Admission, turns: readonly Turn[]): Promise<void> {
  const troubles = new Map(Object.entries(counts.troubles ?? {}));
  const matters = (turn: Turn) => turn.item.status === "succeeded" ? troubles.has(turn.item.routeKey) : newsOf(turn);
  if (!turns.some(matters)) return;
  const { notify, remindEveryMs } = await readAlertSettings(store);
  for (const turn of notify.length > 0 ? turns : []) {
    const { routeKey } = turn.item;
    const [news, before] = [newsOf(turn), troubles.get(routeKey)];
    if (!news || (news.event === "recovered" && !before)) continue;
    // While a budget holds some events back, others go on failing, and that is no change.
    const reminder = before?.event === news.event || (before?.event === "budget" && news.event === "failing");
    if (reminder && now < before!.toldAt + (remindEveryMs || Infinity)) continue;
    const since = before?.since ?? now;
    if (news.event === "recovered") troubles.delete(routeKey);
    else troubles.set(routeKey, { event: news.event as Trouble["event"], since, toldAt: now });
    const route = { ...loopOfRoute(routeKey, now), runsOn: turn.runsOn && normalizeLabels([...turn.runsOn]) };
    for (const target of new Set(notify)) {
      const delivery = newDelivery(target, { ...news, since, reminder }, route, now);
      delete delivery.alert.loopId;
      changes.push(put("deliveries", delivery));
    }
  }
  counts.troubles = troubles.size > 0 && notify.length > 0 ? Object.fromEntries(troubles) : undefined;
}
