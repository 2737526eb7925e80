import { decide } from "../decide.ts";
import { MAX_PAGE } from "../fields.ts";
import type { Context, Store } from "../ports.ts";
import { type Decision, nextVersion, put, remove } from "../records.ts";
import type { Delivery } from "./delivery.ts";
import { hiddenTarget } from "./target.ts";

/** Room for every loop of a large tenant to fail and recover. Past it the oldest are given up. */
const MAX_PENDING = 50_000;

/** How many delivered, and how many failed, deliveries stay to be looked at. */
export const KEPT_FINISHED = 1000;

/** Ends pending deliveries: as delivered, or with an error as failed. The next in each of their lines becomes due. */
export async function closeDeliveries(
  store: Store,
  deliveries: readonly Delivery[],
  { now, error }: { now: number; error?: string },
): Promise<Decision> {
  const changes = deliveries.map((delivery, index) => {
    // Routine pings would crowd all else out of the record.
    if (delivery.alert.event === "succeeded" && (error === undefined || index > 0)) {
      return remove("deliveries", delivery);
    }
    const outcome = error === undefined
      ? { status: "delivered", target: hiddenTarget(delivery.target) } as const
      : { status: "failed" } as const;
    const over = { dueAt: undefined, sending: undefined, error, finishedAt: now };
    return put("deliveries", { ...nextVersion(delivery), ...outcome, ...over });
  });
  for (const [line, closed] of Map.groupBy(deliveries, (delivery) => delivery.line)) {
    const next = (await store.alerts.line(line, closed.length + 1)).find(({ id }) =>
      closed.every((row) => row.id !== id)
    );
    // Written even if it is due already, so that two who close neighbours at once cannot each leave it to the other.
    if (next) changes.push(put("deliveries", { ...nextVersion(next), dueAt: next.dueAt ?? now }));
  }
  return changes;
}

/** Keeps the outbox within its bounds. */
export async function trimOutbox(context: Context, maxPending = MAX_PENDING): Promise<void> {
  const excess = (store: Store) => store.alerts.list({ status: "pending" }, { limit: MAX_PAGE, offset: maxPending });
  while ((await excess(context.store)).length > 0) {
    await decide({ ...context, requestKey: undefined }, async (store, now) => {
      const error = `Given up, because ${maxPending} newer alerts were waiting`;
      return { changes: await closeDeliveries(store, await excess(store), { now, error }), answer: undefined };
    });
    await context.store.alerts.forget("failed", KEPT_FINISHED);
  }
}
