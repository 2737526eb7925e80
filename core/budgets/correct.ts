import type { Usage } from "../agents/outcome.ts";
import { decide } from "../decide.ts";
import type { Context } from "../ports.ts";
import { nextVersion, put } from "../records.ts";
import type { Run } from "../runs/run.ts";
import { addSpend, exact, type Payer, PERIODS, tokensOf } from "./budget.ts";
import { chargeFor } from "./charge.ts";
import { readLedger } from "./ledger.ts";
import { callLine, stirLine } from "./line.ts";

/** Changes what was counted at a past time. A window that has turned since is left alone. */
function amend({ spend }: Payer, usd: number, tokens: number, countedAt: number): void {
  for (const period of PERIODS) {
    const counted = spend?.[period];
    if (!counted || counted.from > countedAt) continue;
    counted.usd = Math.max(0, exact(counted.usd + usd));
    counted.tokens = Math.max(0, counted.tokens + tokens);
  }
}

/** Replaces the estimate for a run that was given up with what its worker reported later. Safe to repeat. */
export async function correctCharge(context: Context, run: Run, total?: Usage, shown?: Usage): Promise<void> {
  if (!total && !shown) return;
  const { usage, estimated } = chargeFor(run.billing!, total, shown);
  const { inputTokens, outputTokens, costUsd = 0 } = usage;
  await decide({ ...context, requestKey: undefined }, async (store) => {
    const loops = (await store.get("loops", [run.loopId])).map(nextVersion);
    const [[earlier], stored] = await Promise.all([store.get("charges", [run.id]), readLedger(store)]);
    const isSettled = earlier ? !earlier.estimated : tokensOf(usage) === 0 && costUsd === 0;
    if (isSettled) return { changes: [], answer: undefined };
    const ledger = nextVersion(stored);
    const createdAt = earlier?.createdAt ?? run.finishedAt!;
    for (const payer of [...loops, ledger]) {
      // An estimate of nothing opened no window.
      addSpend(payer, { usd: 0, tokens: 0 }, createdAt);
      amend(payer, costUsd - (earlier?.costUsd ?? 0), tokensOf(usage) - tokensOf(earlier), createdAt);
    }
    stirLine(ledger);
    const { id, loopId, loopName } = run;
    const version = (earlier?.version ?? 0) + 1;
    const charge = { id, version, loopId, loopName, provider: run.billing!.provider, estimated, createdAt };
    return {
      changes: [
        ...loops.map((loop) => put("loops", loop)),
        put("ledgers", ledger),
        put("charges", { ...charge, inputTokens, outputTokens, costUsd }),
      ],
      answer: undefined,
    };
  });
  await callLine(context);
}
