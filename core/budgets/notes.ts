import { type AgentSettings, providerFacts } from "../agents/target.ts";
import { limitsMoney } from "./admit.ts";
import type { Payer } from "./budget.ts";

function limitsTokens({ budgets, runCap }: Payer): boolean {
  return runCap?.tokens !== undefined || budgets?.some(({ unit }) => unit === "tokens") === true;
}

function notesOn({ provider, price }: AgentSettings, money: boolean, tokens: boolean): string[] {
  const { takesUsdCap, streamsUsage } = providerFacts(provider);
  if (!streamsUsage) {
    return [
      `${provider} takes no cap and shows its usage only at the end, so the budget only gates starts: ` +
      "a run that has started can go over it.",
    ];
  }
  const over = "so a run can go over by one call to the model.";
  const watched = tokens || !takesUsdCap;
  return [
    ...money && takesUsdCap
      ? [`${provider} is given each run's cap in dollars and checks it after each call, ${over}`]
      : [],
    ...watched
      ? [
        `${provider} takes no cap${
          takesUsdCap ? " in tokens" : ""
        }: it is stopped once its events pass the cap, ${over}`,
      ]
      : [],
    ...money && !takesUsdCap && !price
      ? [`If ${provider} knows no price for the model, a run is stopped and charged its cap, unless you give --price.`]
      : [],
  ];
}

/** How far the budgets of these payers can hold these agents once a run has started. */
export function budgetNotes(agents: AgentSettings[], payers: Payer[]): string[] {
  const [money, tokens] = [payers.some(limitsMoney), payers.some(limitsTokens)];
  return money || tokens ? [...new Set(agents.flatMap((agent) => notesOn(agent, money, tokens)))] : [];
}
