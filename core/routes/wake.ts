import { iso } from "../fields.ts";
import type { Loop } from "../loops/loop.ts";
import type { Counts } from "./caps.ts";

/**
 * Routes keep their state in internal loops, so that the scheduler's locks and wake-ups serve them too. One is the
 * tenant's counting row, one owns each admitted run, and one stands for each change of a route not yet acted on.
 */
export type Routing =
  | { counts: Counts; wakeAt?: number }
  | { itemId: string; status: "admitted" | "running" }
  | { review: string; after: string };

/** How the run of an admitted item stands. */
export function progressOf({ open }: Loop): "admitted" | "running" | "over" {
  return open.running > 0 ? "running" : open.ready + open.parked + open.held > 0 ? "admitted" : "over";
}

/** When routes have something to decide. An item that lags behind its run is due at once, however the run ended. */
export function routingWakeAt(loop: Loop, routing: Routing): number | undefined {
  if ("counts" in routing) return loop.held ? undefined : routing.wakeAt;
  return "review" in routing || routing.status !== progressOf(loop) ? 0 : undefined;
}

/** An internal loop that runs nothing. */
export function routingLoop(id: string, now: number, routing: Routing): Loop {
  return {
    id,
    version: 1,
    internal: true,
    routing,
    name: "event admission",
    labels: [],
    status: "stopped",
    schedule: { type: "once", at: iso(now) },
    target: { type: "command", command: "true", timeoutMs: null },
    catchUp: "none",
    catchUpLimit: 1,
    overlap: "allow",
    maxAttempts: 1,
    retryDelayMs: 0,
    open: { running: 0, inTurn: 0, ready: 0, parked: 0, held: 0, slots: 0 },
    failuresInRow: 0,
    successesInRow: 0,
    createdAt: now,
    updatedAt: now,
  };
}
