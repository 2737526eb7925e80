import { accountKey, providerFacts } from "../agents/target.ts";
import { iso } from "../fields.ts";
import type { ModelTarget } from "../goals/goal.ts";
import type { LoopDraft } from "../loops/draft.ts";
import type { AgentTarget } from "../loops/target.ts";
import type { Outcome, Run } from "../runs/run.ts";
import {
  addSpend,
  type Amount,
  describeBudget,
  exact,
  type Payer,
  spentIn,
  tokensOf,
  type Unit,
  UNITS,
  windowOf,
} from "./budget.ts";
import { type Billing, type Ledger, LEDGER_LOST } from "./ledger.ts";

/** A task that costs tokens. */
export type PaidTarget = AgentTarget | ModelTarget;

/** Whether what a task uses can be put in money. */
export function hasKnownCost(target: PaidTarget): boolean {
  return target.price !== undefined || (target.type === "agent" && providerFacts(target.provider).reportsCost);
}

/** Whether a payer limits money. */
export function limitsMoney({ budgets, runCap }: Payer): boolean {
  return runCap?.usd !== undefined || budgets?.some(({ unit }) => unit === "usd") === true;
}

/** What the running runs of a loop, or of the whole tenant, may still use. */
export function reservedBy({ reservations }: Ledger, unit: Unit, loopId?: string): number {
  const own = Object.values(reservations).filter((reservation) =>
    loopId === undefined || reservation.loopId === loopId
  );
  return exact(own.reduce((sum, { cap }) => sum + (cap[unit] ?? 0), 0));
}

/** The skip for a payer whose budget is spent, lasting until the last spent window turns. */
export function exhaustion(payer: Payer, owner: string, now: number): Outcome | undefined {
  const [spent] = (payer.budgets ?? []).filter(({ unit, limit, per }) => spentIn(payer, per, now)[unit] >= limit)
    .sort((a, b) => windowOf(b.per, now).until - windowOf(a.per, now).until);
  if (!spent) return undefined;
  const retryAt = windowOf(spent.per, now).until;
  const error = `The ${owner}'s budget of ${describeBudget(spent)} is spent until ${iso(retryAt)}`;
  return { status: "skipped", reason: "budget", error, retryAt };
}

/** The skip for a task that may not start now, whatever other runs do. */
export function refusalOf(loop: Payer, ledger: Ledger, target: PaidTarget, now: number): Outcome | undefined {
  if (ledger.lost) return { status: "skipped", reason: "budget", error: LEDGER_LOST };
  const account = target.type === "agent" ? accountKey(target) : undefined;
  const hold = account === undefined ? undefined : ledger.holds[account];
  if (hold && hold.until > now) {
    const error = `The account ${account} is at its usage limit until ${iso(hold.until)}`;
    return { status: "skipped", reason: "quota", error, retryAt: hold.until };
  }
  if (!hasKnownCost(target) && (limitsMoney(loop) || limitsMoney(ledger))) {
    return {
      status: "skipped",
      reason: "budget",
      error: "A money budget applies, but its provider reports no cost and it has no price",
    };
  }
  return exhaustion(loop, "loop", now) ?? exhaustion(ledger, "tenant", now);
}

/** Lets a paid task start with a reserved cap, refuses it, or has it wait for runs that hold what it needs. */
export function admit(
  draft: LoopDraft,
  run: Run,
  target: PaidTarget,
): { billing: Billing } | { refusal: Outcome } | "wait" {
  const { loop, now } = draft;
  const ledger = draft.shared.ledgerFor(draft);
  const refusal = refusalOf(loop, ledger, target, now);
  if (refusal) return { refusal };
  const cap: Partial<Amount> = {};
  for (const unit of UNITS) {
    let wanted = Math.min(loop.runCap?.[unit] ?? Infinity, ledger.runCap?.[unit] ?? Infinity);
    let free = Infinity;
    for (const [payer, loopId] of [[loop, loop.id], [ledger, undefined]] as const) {
      for (const { per, limit } of payer.budgets?.filter((budget) => budget.unit === unit) ?? []) {
        const left = exact(limit - spentIn(payer, per, now)[unit]);
        wanted = Math.min(wanted, left);
        free = Math.min(free, exact(left - reservedBy(ledger, unit, loopId)));
      }
    }
    for (const { goal, usage } of unit === "tokens" ? draft.ancestorsOf(run) : []) {
      wanted = Math.min(wanted, (goal?.spec.tokenBudget ?? Infinity) - tokensOf(usage));
    }
    if (wanted <= 0) return { refusal: { status: "skipped", reason: "budget", error: "Its goal has used its tokens" } };
    if (wanted > free) return "wait";
    if (wanted < Infinity) cap[unit] = wanted;
  }
  // Opens the windows that the cap was drawn from, so that the charge lands there even if the clock steps back.
  for (const payer of [loop, ledger]) addSpend(payer, { usd: 0, tokens: 0 }, now);
  // Also with no cap, since the entry keeps its loop from being deleted before it is charged.
  ledger.reservations[run.id] = { loopId: loop.id, cap };
  const payee = target.type === "agent"
    ? { provider: target.provider, account: accountKey(target) }
    : { provider: "goal-model" };
  return { billing: { ...payee, price: target.price, cap } };
}
