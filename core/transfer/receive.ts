import { type Delivery, HTTP_ROUTE, lineOf } from "../alerts/delivery.ts";
import { closeDeliveries } from "../alerts/outbox.ts";
import { draftWithOpenRuns } from "../loops/change.ts";
import type { LoopDraft } from "../loops/draft.ts";
import { arrive, waitingIn } from "../loops/held.ts";
import { nextVersion, put, remove } from "../records.ts";
import type { Settings } from "../routes/settings.ts";
import { partQueueOf, pinnedQueue, queueOf } from "../work/queue.ts";
import { commitAll, type QuietStore } from "./pages.ts";

const UNKNOWN_OUTCOME = "It was being sent when its scheduler stopped, so it may have arrived";

/** Which runner takes over the work of which machine. */
export interface Pin {
  runnerId: string;
  /** What the embedded daemon called its machine. */
  formerId: string;
}

/** What a transfer changed in its rows, once they were proved equal. */
export interface Reception {
  /** Loops that were active, or held already. */
  held: number;
  /** Work items and workflow runs that no loop started. */
  heldItems: number;
  pinnedLoops: number;
  pinnedRoutes: number;
  /** Loops that were pinned to another machine, and still are. */
  pinnedElsewhere: number;
  /** Alerts that the server sends. */
  pendingAlerts: number;
  /** Alerts that were being sent at a crash. They arrive as failed. */
  unsureAlerts: number;
}

const pinOf = (current: string | undefined, { runnerId, formerId }: Pin): string =>
  current === undefined || current === formerId ? runnerId : current;

/** Holds a loop with all that it has queued, down to the steps and turns of a run that is half done. */
export function holdWhole(draft: LoopDraft): void {
  arrive(draft, { activate: false });
  const parts = draft.openRuns({ parts: true }).filter((run) => run.parents && run.status === "queued");
  for (const part of parts) draft.update(part, { waits: "held" });
  if (draft.loop.internal && parts.length > 0) draft.loop.held = true;
}

function pinLoop(draft: LoopDraft, pin: Pin): void {
  const { loop } = draft;
  loop.machine = { id: pinOf(loop.machine?.id, pin) };
  for (const run of draft.openRuns({ parts: true })) {
    if (run.status !== "queued") continue;
    draft.update(run, { queue: run.parents ? partQueueOf(loop, draft.rootOf(run), run.job!) : queueOf(loop) });
  }
}

async function receiveLoops({ store, clock, pages }: QuietStore, pin: Pin, tally: Reception): Promise<void> {
  for await (const loops of pages("loops")) {
    const drafts = await Promise.all(loops.map((loop) => draftWithOpenRuns(store, loop, clock.now())));
    for (const draft of drafts) {
      const { loop } = draft;
      pinLoop(draft, pin);
      holdWhole(draft);
      if (!loop.internal) {
        tally[loop.machine!.id === pin.runnerId ? "pinnedLoops" : "pinnedElsewhere"]++;
        tally.held += Number(loop.held === true);
      } else if (loop.held && !(loop.routing && "itemId" in loop.routing)) {
        // An admitted item has a loop of its own, but is among those that the routes count.
        tally.heldItems += waitingIn(loop) + loop.open.running;
      }
    }
    await commitAll(store, drafts.map((draft) => draft.decision()));
  }
}

/** An event that came without a named route keeps its own settings, for its next attempt or a requeue. */
async function receiveRoutes({ store, pages }: QuietStore, pin: Pin, tally: Reception): Promise<void> {
  const pinned = (settings: Settings): Settings => ({ ...settings, machine: pinOf(settings.machine, pin) });
  for (const table of ["routes", "invocations"] as const) {
    for await (const records of pages(table)) {
      const changes = records.map((one) => put(table, { ...nextVersion(one), settings: pinned(one.settings) }));
      await commitAll(store, [changes]);
      if (table === "routes") tally.pinnedRoutes += records.length;
    }
  }
}

function rerouted(delivery: Delivery, pin: Pin): Delivery {
  const route = pinnedQueue(delivery.route, (current) => pinOf(current, pin));
  const line = delivery.line === delivery.id ? delivery.id : lineOf(delivery.target, route);
  return { ...delivery, version: 1, route, line };
}

async function receiveAlerts({ store, clock, pages }: QuietStore, pin: Pin, tally: Reception): Promise<void> {
  for await (const deliveries of pages("deliveries")) {
    for (const head of deliveries.filter(({ sending }) => sending)) {
      const message = await store.get("deliveries", [head.id, ...head.sending!.covers]);
      await commitAll(store, [await closeDeliveries(store, message, { now: clock.now(), error: UNKNOWN_OUTCOME })]);
      tally.unsureAlerts += message.length;
    }
  }
  for await (const deliveries of pages("deliveries")) {
    tally.pendingAlerts += deliveries.filter(({ status }) => status === "pending").length;
    // A command or a mail goes out from the loop's machine. No update changes a route, so the row is written anew.
    const local = deliveries.filter(({ route, status }) => route !== HTTP_ROUTE && status !== "delivered");
    await commitAll(store, [local.map((delivery) => remove("deliveries", delivery))]);
    await commitAll(store, [local.map((delivery) => put("deliveries", rerouted(delivery, pin)))]);
  }
}

/** Makes a store that has just been copied start nothing by itself, and ties its work to the runner with its files. */
export async function receiveTransferred(destination: QuietStore, pin: Pin): Promise<Reception> {
  const tally: Reception = {
    held: 0,
    heldItems: 0,
    pinnedLoops: 0,
    pinnedRoutes: 0,
    pinnedElsewhere: 0,
    pendingAlerts: 0,
    unsureAlerts: 0,
  };
  for (const receive of [receiveLoops, receiveRoutes, receiveAlerts]) await receive(destination, pin, tally);
  return tally;
}
