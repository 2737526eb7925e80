import type { AgentOutcome, Usage } from "../agents/outcome.ts";
import { lacksCost, priced } from "../agents/price.ts";
import type { LoopDraft } from "../loops/draft.ts";
import { put } from "../records.ts";
import type { Run } from "../runs/run.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../schedules/duration.ts";
import { addSpend, exact, tokensOf } from "./budget.ts";
import type { Billing } from "./ledger.ts";
import { stirLine } from "./line.ts";
import { notePutOff } from "./put_off.ts";

const FIRST_HOLD_MS = 15 * MINUTE_MS;
const LONGEST_BACKOFF_MS = 6 * HOUR_MS;
const LONGEST_HOLD_MS = 32 * DAY_MS;

/**
 * What a run is taken to have used. Without a total that is, in each unit, what its stream showed, or else its cap.
 * Tokens that nobody put a price on cost the cap too, or a money budget would never run out.
 */
export function chargeFor(
  { cap, price }: Billing,
  total?: Usage,
  streamed?: Usage,
): { usage: Usage; estimated: boolean } {
  const known = total ?? streamed;
  const shown = known && priced(known, price);
  if (total && !(cap.usd !== undefined && lacksCost(total, price))) return { usage: shown!, estimated: false };
  const hasTokens = tokensOf(shown) > 0;
  const tokens = hasTokens ? shown! : { inputTokens: Math.ceil(cap.tokens ?? 0), outputTokens: 0 };
  const costUsd = hasTokens && price ? shown!.costUsd : shown?.costUsd || cap.usd;
  return { usage: { ...tokens, costUsd }, estimated: true };
}

function sum(a: Usage | undefined, b: Usage): Usage {
  return {
    inputTokens: (a?.inputTokens ?? 0) + b.inputTokens,
    outputTokens: (a?.outputTokens ?? 0) + b.outputTokens,
    costUsd: a?.costUsd === undefined && b.costUsd === undefined
      ? undefined
      : exact((a?.costUsd ?? 0) + (b.costUsd ?? 0)),
  };
}

/** Releases a paid run's reservation and counts what it used. `total` is unset if it was cut off before giving one. */
export function charge(draft: LoopDraft, run: Run, total: Usage | undefined): void {
  const { loop, now } = draft;
  const { billing } = run;
  if (!billing) return;
  const ledger = draft.shared.ledgerFor(draft);
  delete ledger.reservations[run.id];
  stirLine(ledger);
  const { usage, estimated } = chargeFor(billing, total, run.usage);
  const { inputTokens, outputTokens, costUsd = 0 } = usage;
  draft.update(run, { usage, usageEstimated: estimated || undefined });
  for (const ancestor of draft.ancestorsOf(run)) draft.update(ancestor, { usage: sum(ancestor.usage, usage) });
  if (tokensOf(usage) === 0 && costUsd === 0) return;
  for (const payer of [loop, ledger]) addSpend(payer, { usd: costUsd, tokens: tokensOf(usage) }, now);
  draft.changes.push(put("charges", {
    id: run.id,
    version: 1,
    loopId: loop.id,
    loopName: loop.name,
    provider: billing.provider,
    inputTokens,
    outputTokens,
    costUsd,
    estimated,
    createdAt: now,
  }));
}

/** Holds an account that has hit its usage limit, and returns until when; any other ending of a run leaves it be. */
export function noteLimit(draft: LoopDraft, run: Run, { failure }: AgentOutcome): number | undefined {
  const account = run.billing?.account;
  if (account === undefined) return undefined;
  const { now } = draft;
  const { holds } = draft.shared.ledgerFor(draft);
  const earlier = holds[account];
  if (failure?.class !== "usage_limit") {
    if (!failure && earlier && earlier.until <= now) delete holds[account];
    return undefined;
  }
  // Runs that were under way together hit one limit, not several.
  const times = (earlier?.times ?? 0) + (earlier && earlier.until > now ? 0 : 1);
  const { resetsAt = 0 } = failure;
  // A guess must not cut short a reset that the provider named to another run.
  const until = resetsAt > now
    ? Math.min(resetsAt, now + LONGEST_HOLD_MS)
    : Math.max(now + Math.min(FIRST_HOLD_MS * 2 ** (times - 1), LONGEST_BACKOFF_MS), earlier?.until ?? 0);
  holds[account] = { until, times };
  notePutOff(draft, run, until, account);
  return until;
}
