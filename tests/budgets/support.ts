import { HOUR } from "../support/fake_clock.ts";
import { every, type Scenario } from "../support/scenario.ts";

export const PRICE = { inputUsdPerMillion: 2, outputUsdPerMillion: 10 };

export const usd = (limit: number, per = "day") => ({ unit: "usd", limit, per });
export const tokens = (limit: number, per = "day") => ({ unit: "tokens", limit, per });
export const HOURLY = every(HOUR);

/** Creates an agent loop: by default claude, named "job" and due every minute. */
export function createAgent(scenario: Scenario, { target = {}, ...fields } = {}) {
  return scenario.create({ target: { type: "agent", provider: "claude", prompt: "Do it", ...target }, ...fields });
}

/** Creates the agent loops "a0", "a1" and so on. */
export async function createAgents(scenario: Scenario, count: number, fields = {}): Promise<void> {
  for (let index = 0; index < count; index++) await createAgent(scenario, { name: `a${index}`, ...fields });
}

/** The result of an agent that succeeded. */
export const spent = (costUsd?: number, inputTokens = 100, outputTokens = 20) => ({
  agent: { total: { inputTokens, outputTokens, costUsd }, finalText: "Done" },
});

/** The result of an agent that failed with a class, having used nothing. */
export const failed = (kind: string, resetsAt?: number) => ({
  agent: { failure: { class: kind, message: `It met ${kind}`, resetsAt }, total: { inputTokens: 0, outputTokens: 0 } },
});

/** The first budget of a loop or of the tenant, as `[spent, reserved]`. */
export async function standing({ app }: Scenario, loopId?: string) {
  const [{ spent, reserved }] = (await app.getBudget({ loopId })).budgets;
  return [spent, reserved];
}
