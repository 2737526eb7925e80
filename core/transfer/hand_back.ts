import { closeDeliveries } from "../alerts/outbox.ts";
import { LEDGER_ID, readLedger } from "../budgets/ledger.ts";
import { LoopsError, quote } from "../errors.ts";
import { draftWithOpenRuns } from "../loops/change.ts";
import type { Store } from "../ports.ts";
import { nextVersion, put, type Records, type Table } from "../records.ts";
import { Admission } from "../routes/admission.ts";
import { isWaiting } from "../routes/item.ts";
import type { Run } from "../runs/run.ts";
import { stopRun } from "../work/parts.ts";
import { settle } from "../work/settle.ts";
import { commitAll, type QuietStore } from "./pages.ts";
import { holdWhole } from "./receive.ts";

const HANDED_BACK = "Left to the embedded store, when the transfer was undone";
const WENT_ON = "It went on at the server, before the transfer was undone";

/** The other store's versions of some records, by id. */
async function twins<T extends Table>(other: Store, table: T, records: readonly Records[T][]) {
  return new Map((await other.get(table, records.map(({ id }) => id))).map((record) => [record.id, record]));
}

/** Leaves the server's copy with nothing to start or send that the source will. Refuses while a job runs there. */
export async function retireCopy({ store, clock, pages }: QuietStore, source: Store): Promise<void> {
  for await (const loops of pages("loops")) {
    const drafts = await Promise.all(loops.map((loop) => draftWithOpenRuns(store, loop, clock.now())));
    const busy = drafts.flatMap((draft) => draft.openRuns({ parts: true })).find((run) => run.claimToken);
    if (busy) {
      const cause = `run ${busy.id} of ${quote(busy.loopName)} is running on the server`;
      throw new LoopsError("TRANSFER_REFUSED", `Cannot undo the transfer: ${cause}; let it finish or cancel it`);
    }
    drafts.forEach(holdWhole);
    await commitAll(store, drafts.map((draft) => draft.decision()));
  }
  for await (const deliveries of pages("deliveries")) {
    const known = await twins(source, "deliveries", deliveries);
    const owed = deliveries.filter(({ id, status, sending }) => status === "pending" && !sending && known.has(id));
    for (const { id } of owed) {
      // Read again, as closing the one before it has made it due.
      const current = await store.get("deliveries", [id]);
      await commitAll(store, [await closeDeliveries(store, current, { now: clock.now(), error: HANDED_BACK })]);
    }
  }
}

async function reclaimLoops({ store, clock, pages }: QuietStore, server: Store): Promise<void> {
  for await (const loops of pages("loops")) {
    const there = await twins(server, "loops", loops);
    const drafts = await Promise.all(loops.map(async (loop) => {
      const draft = await draftWithOpenRuns(store, loop, clock.now());
      const open = draft.openRuns({ parts: true });
      const runsThere = await twins(server, "runs", open);
      const wentOn = (run: Run) => runsThere.get(run.id)?.status !== run.status;
      for (const root of new Set(open.filter(wentOn).map((run) => draft.rootOf(run)))) stopRun(draft, root, WENT_ON);
      draft.loop.spend = there.get(loop.id)?.spend ?? loop.spend;
      settle(draft);
      holdWhole(draft);
      return draft;
    }));
    await commitAll(store, drafts.map((draft) => draft.decision()));
  }
}

async function reclaimItems(source: QuietStore, server: Store): Promise<void> {
  const { store, clock, pages } = source;
  for await (const items of pages("workItems")) {
    const waiting = items.filter(isWaiting);
    const there = await twins(server, "workItems", waiting);
    const admission = await Admission.open(source, store, clock.now());
    for (const item of waiting) {
      const twin = there.get(item.id);
      if (!twin || !isWaiting(twin)) admission.update(item, { status: "cancelled", lastReason: WENT_ON });
    }
    await commitAll(store, [admission.decision()]);
  }
}

async function reclaimAlerts({ store, clock, pages }: QuietStore, server: Store): Promise<void> {
  for await (const deliveries of pages("deliveries")) {
    const pending = deliveries.filter(({ status }) => status === "pending");
    const there = await twins(server, "deliveries", pending);
    for (const { id } of pending.filter(({ id }) => there.get(id)?.error !== HANDED_BACK)) {
      const error = there.get(id)?.status === "delivered" ? undefined : WENT_ON;
      const current = await store.get("deliveries", [id]);
      await commitAll(store, [await closeDeliveries(store, current, { now: clock.now(), error })]);
    }
  }
}

/**
 * Readies the source to schedule again after `retireCopy`: its loops are held, what the server has done is not done
 * again, and what the server has spent stays spent. It can be repeated.
 */
export async function reclaimSource(source: QuietStore, server: Store): Promise<void> {
  for (const reclaim of [reclaimAlerts, reclaimItems, reclaimLoops]) await reclaim(source, server);
  const [ledger] = await server.get("ledgers", [LEDGER_ID]);
  if (!ledger) return;
  const own = nextVersion(await readLedger(source.store));
  await commitAll(source.store, [[put("ledgers", { ...own, spend: ledger.spend, holds: ledger.holds })]]);
}
