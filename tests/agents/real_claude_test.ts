import assert from "node:assert/strict";
import { runReal, testRealCli, testShellLimits } from "./support/real_cases.ts";
import { realCli } from "./support/real_cli.ts";

testRealCli("claude", 0);
testShellLimits("claude");

Deno.test("real claude stops at a cap in dollars, and reports what it spent", async () => {
  await using cli = await realCli("claude", [{ shell: "ls" }]);
  const { agent, shown } = await runReal(cli, {}, { cap: { usd: 0.001 } });
  assert.equal(agent.failure?.class, "cap_reached", shown);
  assert.ok(agent.total!.costUsd! > 0.001, shown);
  assert.equal(cli.requests.length, 2);
});
