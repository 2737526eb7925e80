import { accountKey, providerFacts } from "../agents/target.ts";
import { iso } from "../fields.ts";
import type { ModelTarget } from "../goals/goal.ts";
import type { LoopDraft } from "../loops/draft.ts";
import type { AgentTarget } from "../loops/target.ts";
import type { Outcome, Run } from "../runs/run.ts";
import { addSpend, type Amount, exact, exhaustion, type Payer, spentIn, tokensOf, type Unit, UNITS } from "./budget.ts";
import { type Billing, type Ledger, LEDGER_ID, LEDGER_LOST } from "./ledger.ts";
import { isAnyoneAhead, joinLine, leaveLine } from "./line.ts";
import { notePutOff } from "./put_off.ts";

/** A task that costs tokens. */
export type PaidTarget = AgentTarget | ModelTarget;

const GOAL_SPENT: Outcome = { status: "skipped", reason: "budget", error: "Its goal has used its tokens" };

/** Whether what a task uses can be put in money. */
export function hasKnownCost(target: PaidTarget): boolean {
  return target.price !== undefined || (target.type === "agent" && providerFacts(target.provider).reportsCost);
}

/** Whether a payer limits money. */
export function limitsMoney({ budgets, runCap }: Payer): boolean {
  return runCap?.usd !== undefined || budgets?.some(({ unit }) => unit === "usd") === true;
}

/** What the running runs of the tenant, a loop or a goal may still use. */
export function reservedBy({ reservations }: Ledger, unit: Unit, payerId: string = LEDGER_ID): number {
  const own = Object.values(reservations).filter(({ loopId, goalIds }) =>
    payerId === LEDGER_ID || payerId === loopId || goalIds?.includes(payerId)
  );
  return exact(own.reduce((sum, { cap }) => sum + (cap[unit] ?? 0), 0));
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

/** What is left of each limit that a run draws on: its loop's, its tenant's, and those of the goals around it. */
function limitsOf(draft: LoopDraft, ledger: Ledger, goals: Run[]): { payerId: string; unit: Unit; left: number }[] {
  return [
    ...[draft.loop, ledger].flatMap((payer) =>
      (payer.budgets ?? []).map(({ unit, per, limit }) => ({
        payerId: payer.id,
        unit,
        left: exact(limit - spentIn(payer, per, draft.now)[unit]),
      }))
    ),
    ...goals.map(({ id, goal, usage }) => ({
      payerId: id,
      unit: "tokens" as const,
      left: goal!.spec.tokenBudget! - tokensOf(usage),
    })),
  ];
}

/** Lets a paid task start with a reserved cap, refuses it, or has it wait for runs that hold what it needs. */
export function admit(
  draft: LoopDraft,
  run: Run,
  target: PaidTarget,
): { billing: Billing } | { refusal: Outcome } | "wait" {
  const { loop, now } = draft;
  const ledger = draft.shared.ledgerFor(draft);
  const account = target.type === "agent" ? accountKey(target) : undefined;
  const goals = draft.ancestorsOf(run).filter(({ goal }) => goal?.spec.tokenBudget !== undefined);
  const limits = limitsOf(draft, ledger, goals);
  const refusal = refusalOf(loop, ledger, target, now) ??
    (limits.some(({ left }) => left <= 0) ? GOAL_SPENT : undefined);
  if (refusal) {
    leaveLine(ledger, run.id);
    if (refusal.retryAt !== undefined) notePutOff(draft, run, refusal.retryAt, account);
    return { refusal };
  }
  const cap: Partial<Amount> = {};
  for (const unit of UNITS) {
    const left = limits.filter((limit) => limit.unit === unit).map(({ left }) => left);
    const wanted = Math.min(loop.runCap?.[unit] ?? Infinity, ledger.runCap?.[unit] ?? Infinity, ...left);
    if (wanted < Infinity) cap[unit] = wanted;
  }
  const busy = limits.find(({ payerId, unit, left }) =>
    cap[unit]! > exact(left - reservedBy(ledger, unit, payerId)) || isAnyoneAhead(ledger, run, payerId, now)
  );
  if (busy) {
    joinLine(ledger, run, busy.payerId, now);
    return "wait";
  }
  leaveLine(ledger, run.id);
  // Opens the windows that the cap was drawn from, so that the charge lands there even if the clock steps back.
  for (const payer of [loop, ledger]) addSpend(payer, { usd: 0, tokens: 0 }, now);
  // Also with no cap, since the entry keeps its loop from being deleted before it is charged.
  ledger.reservations[run.id] = { loopId: loop.id, goalIds: goals.map(({ id }) => id), cap };
  const provider = target.type === "agent" ? target.provider : "goal-model";
  return { billing: { provider, account, price: target.price, cap } };
}
