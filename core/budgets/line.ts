import { decide } from "../decide.ts";
import type { Context } from "../ports.ts";
import { type Change, nextVersion, put } from "../records.ts";
import type { Run } from "../runs/run.ts";
import { type Ledger, readLedger, type Waiter } from "./ledger.ts";

/** A run in line looks again by itself this seldom, in case a window has turned or its call was lost in a crash. */
export const BACKSTOP_MS = 60_000;

/** A run that no worker takes up within this time of its turn stops holding up those behind it. */
const TURN_MS = 10_000;

type Place = [runId: string, waiter: Pick<Waiter, "since">];

const byArrival = ([aId, a]: Place, [bId, b]: Place) => a.since - b.since || (aId < bId ? -1 : 1);

/** Since when a queued run has been ready to start. */
export function readySince(run: Run): number {
  return run.delayedSince ?? run.readyAt!;
}

/** Notes that a run in line may now fit. */
export function stirLine(ledger: Ledger): void {
  ledger.round = (ledger.round ?? 0) + 1;
}

/** Whether a run that came earlier still waits for this payer. */
export function isAnyoneAhead({ line = {} }: Ledger, run: Run, payerId: string, now: number): boolean {
  const own: Place = [run.id, { since: readySince(run) }];
  return Object.entries(line).some(([id, waiter]) =>
    id !== run.id && waiter.payerId === payerId && waiter.until > now && byArrival([id, waiter], own) < 0
  );
}

/** Takes a run out of the line, if it is in it. */
export function leaveLine(ledger: Ledger, runId: string): void {
  if (!ledger.line?.[runId]) return;
  delete ledger.line[runId];
  stirLine(ledger);
}

/** Puts a run in line for what others have reserved of one payer's budget. */
export function joinLine(ledger: Ledger, run: Run, payerId: string, now: number): void {
  if (ledger.line?.[run.id]?.payerId !== payerId) leaveLine(ledger, run.id);
  const until = now + BACKSTOP_MS + TURN_MS;
  (ledger.line ??= {})[run.id] = { payerId, since: readySince(run), until, round: ledger.round };
}

/** Makes the first run in each payer's line ready, if anything has changed since it last looked. */
export function callLine(context: Context): Promise<void> {
  return decide({ ...context, requestKey: undefined }, async (store, now) => {
    const ledger = nextVersion(await readLedger(store));
    const before = ledger.round;
    const firsts = new Map<string, [Run, Waiter]>();
    for (const [id, waiter] of Object.entries(ledger.line ?? {}).sort(byArrival)) {
      if (firsts.has(waiter.payerId)) continue;
      const [run] = waiter.until > now ? await store.get("runs", [id]) : [];
      if (run?.status === "queued" && !run.waits) firsts.set(waiter.payerId, [run, waiter]);
      else leaveLine(ledger, id);
    }
    const changes: Change[] = [];
    for (const [run, waiter] of firsts.values()) {
      if (waiter.round === ledger.round) continue;
      Object.assign(waiter, { round: ledger.round, until: Math.min(waiter.until, now + TURN_MS) });
      changes.push(put("runs", { ...nextVersion(run), readyAt: Math.min(waiter.since, now) }));
    }
    if (changes.length > 0 || ledger.round !== before) changes.push(put("ledgers", ledger));
    return { changes, answer: undefined };
  });
}
