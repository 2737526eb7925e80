import type { Usage } from "./outcome.ts";
import type { AgentSettings } from "./target.ts";

/** The usage with a cost: the provider's own, or else its tokens at `price`. Opencode says 0 for a model it has no price for. */
export function priced(usage: Usage, price: AgentSettings["price"]): Usage {
  if (usage.costUsd || !price) return usage;
  const micro = usage.inputTokens * price.inputUsdPerMillion + usage.outputTokens * price.outputUsdPerMillion;
  return { ...usage, costUsd: micro / 1e6 };
}

/** Whether tokens were used that neither the provider nor `price` puts a cost on. */
export function lacksCost({ inputTokens, outputTokens, costUsd }: Usage, price: AgentSettings["price"]): boolean {
  return inputTokens + outputTokens > 0 && !costUsd && !price;
}
