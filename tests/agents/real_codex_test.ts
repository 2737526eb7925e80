import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { DONE, runReal, testRealCli } from "./support/real_cases.ts";
import { realCli } from "./support/real_cli.ts";

testRealCli("codex", 60_000);

Deno.test("real codex cannot write in plan mode, which fails the run", async () => {
  await using cli = await realCli("codex", [{ write: "out.txt", content: "x" }, DONE]);
  const { agent, shown } = await runReal(cli, { permissionMode: "plan" });
  assert.equal(agent.failure?.class, "refused", shown);
  assert.ok(!existsSync(`${cli.directory}/out.txt`));
});

Deno.test("real codex fails when the user's rules forbid its only command", async () => {
  await using cli = await realCli("codex", [{ shell: "touch out.txt" }, DONE]);
  Deno.mkdirSync(`${cli.env.HOME}/.codex/rules`, { recursive: true });
  const rule = 'prefix_rule(pattern = ["touch"], decision = "forbidden")\n';
  Deno.writeTextFileSync(`${cli.env.HOME}/.codex/rules/default.rules`, rule);
  const { agent, shown } = await runReal(cli);
  assert.equal(agent.failure?.class, "refused", shown);
  assert.ok(!existsSync(`${cli.directory}/out.txt`));
});
