import type { Store } from "../ports.ts";
import { type Decision, nextVersion, put } from "../records.ts";
import { addSpend } from "./budget.ts";
import { readLedger } from "./ledger.ts";

/** Counts as spent what a loop that is being deleted still has reserved. Only a damaged one has any. */
export async function forfeit(store: Store, loopId: string, now: number): Promise<Decision> {
  const ledger = nextVersion(await readLedger(store));
  const held = Object.entries(ledger.reservations).filter(([, reservation]) => reservation.loopId === loopId);
  for (const [runId, { cap }] of held) {
    addSpend(ledger, { usd: cap.usd ?? 0, tokens: cap.tokens ?? 0 }, now);
    delete ledger.reservations[runId];
  }
  return held.length > 0 ? [put("ledgers", ledger)] : [];
}
