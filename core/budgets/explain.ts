import type { Loop } from "../loops/loop.ts";
import { paidContents } from "../loops/vet_contents.ts";
import type { Store } from "../ports.ts";
import { refusalOf } from "./admit.ts";
import { exhaustion } from "./budget.ts";
import { readLedger } from "./ledger.ts";

/** The budgets and usage limits that keep a loop's agents and models from starting now, as sentences. */
export async function spendingObstacles(store: Store, loop: Loop, now: number): Promise<string[]> {
  const [ledger, { agents }] = await Promise.all([readLedger(store), paidContents(store, loop)]);
  const refusals = [
    ...agents.map(({ target }) => refusalOf(loop, ledger, target, now)),
    exhaustion(loop, "loop", now),
    exhaustion(ledger, "tenant", now),
  ];
  const sentences = refusals.flatMap((refusal) => {
    const remedy = refusal?.reason === "quota" ? ' "loops budget release" lifts the hold.' : "";
    return refusal ? [`${refusal.error}, so nothing that costs tokens starts.${remedy}`] : [];
  });
  return [...new Set(sentences)];
}
