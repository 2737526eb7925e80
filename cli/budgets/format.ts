import type { Usage } from "../../core/agents/outcome.ts";
import { type Amount, describeAmount, tokensOf, UNITS } from "../../core/budgets/budget.ts";

/** A per-run cap in words. */
export function describeCap(cap: Partial<Amount> = {}): string {
  return UNITS.flatMap((unit) => cap[unit] === undefined ? [] : [describeAmount(unit, cap[unit])]).join(" and ");
}

/** What a run used, such as `1,200 tokens, $0.04`. An estimate starts with `~`. */
export function describeUsage({ usage, usageEstimated }: { usage?: Usage; usageEstimated?: boolean }): string {
  const amounts = { tokens: tokensOf(usage), usd: usage?.costUsd };
  const known = (["tokens", "usd"] as const).flatMap((unit) =>
    amounts[unit] ? [describeAmount(unit, amounts[unit])] : []
  );
  return known.map((amount) => usageEstimated ? `~${amount}` : amount).join(", ");
}
