import assert from "node:assert/strict";
import { dollars } from "../../core/budgets/budget.ts";
import { limitsOf, readPrice, readTokens } from "./amounts.ts";

Deno.test("a budget reads the same however it is typed", () => {
  const spellings = [
    [{ unit: "usd", limit: 5, per: "day" }, ["5usd/day", "$5/day", " 5.00 USD / Day ", "5$/day"]],
    [{ unit: "usd", limit: 0.5, per: "month" }, [".5usd/month", "$0.50/MONTH"]],
    [{ unit: "tokens", limit: 1_100_000, per: "week" }, [
      "1.1m-tokens/week",
      "1100K tokens/week",
      "1100000tokens/week",
    ]],
  ];
  for (const [budget, texts] of spellings) {
    for (const text of texts) assert.deepEqual(limitsOf({ budget: text }), { budgets: [budget] }, text);
  }
  assert.deepEqual(limitsOf({ budget: ["None"], runCap: ["1usd", "2k-tokens"] }), {
    budgets: null,
    runCap: { usd: 1, tokens: 2000 },
  });
  assert.deepEqual(readPrice("$1.25 / $10"), { inputUsdPerMillion: 1.25, outputUsdPerMillion: 10 });
  assert.equal(readTokens("200k"), 200_000);
});

Deno.test("an amount that could mean two things is refused, naming its flag", () => {
  const unclear = [
    "5/day",
    "/day",
    "5usd",
    "5eur/day",
    "1,50usd/day",
    "-1usd/day",
    "5usd/hour",
    "1.5tokens/day",
    "2m/day",
  ];
  for (const budget of unclear) assert.throws(() => limitsOf({ budget }), /--budget: Cannot/, budget);
  assert.throws(() => limitsOf({ budget: ["1usd/day", "2usd/day"] }), /two limits on usd a day/);
  assert.throws(() => limitsOf({ runCap: 5 }), /--run-cap: Cannot read the amount "5"/);
});

Deno.test("small sums of money are not shown as nothing", () => {
  assert.deepEqual([0, 0.00042, 0.05, 0.0999, 12.345678].map(dollars), [
    "$0.00",
    "$0.00042",
    "$0.05",
    "$0.10",
    "$12.35",
  ]);
});
