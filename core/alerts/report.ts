import { decide } from "../decide.ts";
import type { Context, Store } from "../ports.ts";
import { type Decision, nextVersion, put } from "../records.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../schedules/duration.ts";
import type { Serves } from "./claim.ts";
import type { Delivery } from "./delivery.ts";
import { closeDeliveries, KEPT_FINISHED } from "./outbox.ts";
import type { SendFailure, Sent } from "./parcel.ts";
import { hiddenTarget } from "./target.ts";

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 5 * MINUTE_MS;
/** A message that its receiver will not take holds up its line for about a minute. */
const REJECTED_ATTEMPTS = 7;
/** A later ping would vouch for a loop that may have stopped since. */
const PING_LIFE_MS = 10 * MINUTE_MS;

function retryAt({ alert, attempts, queuedAt }: Delivery, { kind, pauseMs = 0 }: SendFailure, now: number) {
  const isLast = kind === "refused" || alert.event === "test" || (kind === "rejected" && attempts >= REJECTED_ATTEMPTS);
  if (isLast || now - queuedAt >= (alert.event === "succeeded" ? PING_LIFE_MS : DAY_MS)) return undefined;
  const backoffMs = Math.min(FIRST_RETRY_MS * 2 ** (attempts - 1), LONGEST_RETRY_MS);
  return now + Math.ceil(Math.max(backoffMs, Math.min(pauseMs, HOUR_MS)));
}

async function plan(store: Store, head: Delivery, { failure }: Sent, now: number): Promise<Decision> {
  const error = failure?.error;
  const dueAt = failure && retryAt(head, failure, now);
  if (dueAt !== undefined) return [put("deliveries", { ...nextVersion(head), sending: undefined, error, dueAt })];
  const covered = (await store.get("deliveries", head.sending!.covers)).filter(({ status }) => status === "pending");
  return await closeDeliveries(store, [head, ...covered.map((row) => ({ ...row, attempts: head.attempts }))], {
    now,
    error,
  });
}

/** Records how tries ended, and schedules the next of those that failed. A try whose lease was taken over is ignored. */
export async function reportSent(context: Context, serves: Serves, reports: readonly Sent[]): Promise<void> {
  if (reports.length === 0) return;
  await Promise.all(reports.map(async (sent) => {
    const givenUp = await decide({ ...context, requestKey: undefined }, async (store, now) => {
      const [head] = await store.get("deliveries", [sent.id]);
      if (!head || head.sending?.token !== sent.token || !serves(head.route)) return { changes: [], answer: undefined };
      const isLost = sent.failure && head.alert.event !== "test" && retryAt(head, sent.failure, now) === undefined;
      return { changes: await plan(store, head, sent, now), answer: isLost ? head : undefined };
    });
    if (givenUp) {
      context.warn(`Gave up on alert ${givenUp.id} to ${hiddenTarget(givenUp.target)}: ${sent.failure!.error}`);
    }
  }));
  if (reports.some(({ failure }) => failure)) await context.store.alerts.forget("failed", KEPT_FINISHED);
  if (reports.some(({ failure }) => !failure)) await context.store.alerts.forget("delivered", KEPT_FINISHED);
}
