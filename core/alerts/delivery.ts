import { compact, iso } from "../fields.ts";
import { newId } from "../ids.ts";
import { fractionOf, type Loop } from "../loops/loop.ts";
import type { Versioned } from "../records.ts";
import { queueOf } from "../work/queue.ts";
import type { Alert, AlertEvent, News } from "./alert.ts";
import { targetOf } from "./target.ts";

export const DELIVERY_STATUSES = ["pending", "delivered", "failed"] as const;

export type DeliveryStatus = typeof DELIVERY_STATUSES[number];

/** The route of all that goes over HTTP, which the authority sends itself. Any other is a queue that workers reach. */
export const HTTP_ROUTE = "http";

/** One alert on its way to one target: a row of the outbox. */
export interface Delivery extends Versioned {
  alert: Alert;
  /** As typed, until it is delivered; then in its hidden form. */
  target: string;
  route: string;
  /** The deliveries of one line go one at a time, oldest first, so that a recovery never overtakes its failure. */
  line: string;
  /** Where a process for it starts. */
  place?: { cwd?: string; path?: string };
  status: DeliveryStatus;
  attempts: number;
  /** Its next try, or the end of the lease on this one. Unset while it waits behind another; never for a line's first. */
  dueAt?: number;
  /** The try under way, with the later deliveries that go in the same message. */
  sending?: { token: string; covers: string[] };
  error?: string;
  queuedAt: number;
  finishedAt?: number;
}

/** Reads of the outbox. */
export interface AlertQueries {
  /** Each route that has something to send, and when its first is due. */
  routes(): Promise<{ route: string; dueAt: number }[]>;
  due(route: string, now: number, limit: number): Promise<Delivery[]>;
  /** The oldest pending deliveries of a line. */
  line(line: string, limit: number): Promise<Delivery[]>;
  /** Newest first. */
  list(
    filter: { status?: DeliveryStatus; loopId?: string },
    page: { limit: number; offset: number },
  ): Promise<Delivery[]>;
  /** Deletes all but the newest `keep` of the finished deliveries with this status. */
  forget(status: Exclude<DeliveryStatus, "pending">, keep: number): Promise<void>;
}

const HEADLINES: Record<AlertEvent, string> = {
  failing: "is failing",
  missed: "missed its schedule",
  breaker: "is held by its circuit breaker",
  budget: "is out of budget",
  approval: "waits for approval",
  no_runner: "has no runner",
  recovered: "has recovered",
  succeeded: "succeeded",
  test: "has a test alert",
};

const MAX_DETAIL_LENGTH = 500;
const ANY_RUNNER = { target: { type: "command" } } as Loop;

/** A job's words without the escape sequences and control characters that would act on whatever shows them. */
export function plainText(text: string): string {
  // deno-lint-ignore no-control-regex
  return text.replace(/\x1b\[[\d;?]*[a-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/gi, "")
    .toWellFormed();
}

/** The line of all that goes to one target by one route. */
export function lineOf(target: string, route: string): string {
  return `${fractionOf(target)} ${fractionOf(route)}`;
}

/** The outbox row that tells one target some news. Only a test has no loop. */
export function newDelivery(target: string, news: News, loop: Loop | undefined, now: number): Delivery {
  const id = newId(now);
  const { event, reminder = false, runId, stepId, exitCode } = news;
  const isHttp = "url" in targetOf(target);
  const route = isHttp ? HTTP_ROUTE : queueOf(loop ?? ANY_RUNNER);
  const alert = compact({
    id,
    event,
    reminder,
    title: loop ? `${reminder ? "Reminder: " : ""}${loop.name} ${HEADLINES[event]}` : "A test alert from Loops",
    detail: plainText(news.detail.slice(0, MAX_DETAIL_LENGTH)),
    at: iso(now),
    since: iso(news.since),
    loopId: loop?.id,
    loopName: loop?.name,
    runId,
    stepId,
    exitCode,
  });
  return {
    id,
    version: 1,
    alert,
    target,
    route,
    // A test does not wait behind the backlog that may be the reason for it.
    line: event === "test" ? id : lineOf(target, route),
    place: isHttp || !loop ? undefined : compact({ cwd: loop.notify && loop.target.cwd, path: loop.target.path }),
    status: "pending",
    attempts: 0,
    dueAt: now,
    queuedAt: now,
  };
}
