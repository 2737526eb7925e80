import type { Invocation, ItemStatus, SignedDelivery, WorkItem } from "./item.ts";
import type { Route } from "./route.ts";

type Page = { limit: number; offset?: number };

/** The reads of event routes. Those of admission cost in proportion to the room there is, not to what waits. */
export interface RouteQueries {
  /** By name or id. */
  named(reference: string): Promise<Route | undefined>;
  /** By `uniqueKey`. */
  itemsWithKeys(keys: readonly string[]): Promise<WorkItem[]>;
  itemsWithIdPrefix(prefix: string): Promise<WorkItem[]>;
  /** Newest first. */
  items(filter: { status?: ItemStatus; routeKey?: string }, page: Page): Promise<WorkItem[]>;
  /** In order of id, without either end. */
  itemsBetween(afterId: string, beforeId: string, limit: number): Promise<WorkItem[]>;
  signedFor(itemIds: readonly string[]): Promise<SignedDelivery[]>;
  invocations(page: Page): Promise<Invocation[]>;
  /** The highest limit first, and then the oldest. */
  inLine(lineId: string, limit: number): Promise<WorkItem[]>;
  /** Queued items, the soonest due first. */
  queued(limit: number): Promise<WorkItem[]>;
  /** A named route's queued and deferred items, in order of id. */
  waitingOf(routeName: string, afterId: string, limit: number): Promise<WorkItem[]>;
  /** The ids of internal loops whose `wakeAt` has come. */
  dueLoopIds(now: number, limit: number): Promise<string[]>;
}
