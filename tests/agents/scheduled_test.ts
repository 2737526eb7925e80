// The real CLIs, scheduled through the built executable. They reach only their mocks.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Deployment } from "../server/deployment.ts";
import { eventually } from "../support/cli.ts";
import { Machine } from "../support/machine.ts";
import { git, makeRepository } from "./support/job.ts";
import { DONE } from "./support/real_cases.ts";
import { realCli } from "./support/real_cli.ts";

const WRITE = { write: "out.txt", content: "hello" };
const LIMIT_MS = 50 * 3_600_000;

/** Creates an agent loop that is due now, and returns its first finished run. */
async function runOnce(cli, name: string, flags: string[], env = {}) {
  await cli.json(["create", "agent", name, "--at", "now", "--prompt", "Write a greeting", ...flags], { env });
  return await eventually(`a run of ${name}`, async () => {
    const runs = await cli.json(["runs", name], { env });
    return runs.find(({ finishedAt }) => finishedAt);
  }, 180_000);
}

function checkWrote(run, repository: string): void {
  assert.deepEqual([run.status, run.finalText, run.worktree?.kept], ["succeeded", "Done.", true], JSON.stringify(run));
  assert.equal(Deno.readTextFileSync(`${run.worktree.path}/out.txt`), "hello");
  assert.ok(!existsSync(`${repository}/out.txt`));
  assert.equal(git(run.worktree.path, "branch", "--show-current"), run.worktree.branch);
  assert.deepEqual([run.usage.inputTokens, run.usage.outputTokens], [200, 40]);
  assert.ok(run.sessionId && run.usage.costUsd > 0);
}

for (const [provider, price] of [["claude", []], ["codex", ["--price", "2/10"]]] as const) {
  Deno.test(`the daemon runs real ${provider}: it writes in a worktree, fails on a 401, and is held at its limit`, async () => {
    await using real = await realCli(provider, [WRITE, DONE], { subscription: true });
    await using machine = new Machine();
    Object.assign(machine.env, real.env);
    const repository = makeRepository(real.directory);
    const flags = ["--provider", provider, "--cwd", repository, "--budget", "5usd/day", ...price];
    await machine.startDaemon();

    const wrote = await runOnce(machine, "write", [...flags, "--worktree", "--preflight"]);
    checkWrote(wrote, repository);
    assert.match(
      await machine.text(["logs", "write"]),
      /^> \w+ .*out\.txt.*\nDone\.\nFinished: 200 tokens in, 40 out/ms,
    );
    assert.ok(
      (await machine.text(["logs", "write", "--raw"])).trim().split("\n").every((line) => JSON.parse(line).type),
    );
    assert.deepEqual((await machine.json(["gc"])).worktrees.map(({ path }) => path), [wrote.worktree.path]);

    real.replies[0] = { status: 401, message: "Invalid API key" };
    real.requests.length = 0;
    const denied = await runOnce(machine, "denied", [...flags, "--worktree"]);
    assert.deepEqual([denied.status, denied.failureClass, denied.worktree.kept], ["failed", "auth", false]);
    assert.ok(real.requests.length <= 5, `${real.requests.length} requests`);

    const usageLimitUntilMs = Math.floor(Date.now() / 1000) * 1000 + LIMIT_MS;
    real.replies[0] = { usageLimitUntilMs };
    const limited = await runOnce(machine, "limited", flags);
    const requests = real.requests.length;
    const held = await runOnce(machine, "held", flags);
    assert.deepEqual([limited.reason, held.reason, real.requests.length], ["quota", "quota", requests]);
    const { holds: [hold] } = await machine.json(["budget"]);
    assert.equal(hold.account, provider);
    assert.ok(Math.abs(Date.parse(hold.until) - usageLimitUntilMs) <= 60_000, hold.until);
    assert.equal((await machine.json(["show", "limited"])).failuresInRow, 0);

    const { total } = await machine.json(["usage"]);
    assert.deepEqual([total.runs, total.costUsd.toFixed(5)], [1, wrote.usage.costUsd.toFixed(5)]);
  });
}

Deno.test("a runner runs real claude for a server, under the tenant's budget", async () => {
  await using real = await realCli("claude", [WRITE, DONE]);
  await using deployment = await Deployment.open();
  const { cli } = deployment;
  const { env, runnerEnv } = await deployment.tenant();
  const runner = deployment.start(["runner"], { ...await runnerEnv("runner-1"), ...real.env });
  await runner.logged(/is online/);
  const repository = makeRepository(real.directory);
  const flags = ["--provider", "claude", "--cwd", repository, "--worktree", "required"];

  await cli.json(["budget", "set", "5usd/month"], { env });
  const wrote = await runOnce(cli, "write", flags, env);
  checkWrote(wrote, repository);
  assert.match(await cli.text(["logs", "write"], { env }), /^Done\.$/m);
  assert.ok((await cli.text(["runner", "status"], { env: runner.env })).includes(wrote.worktree.path));

  const { budgets: [budget] } = await cli.json(["budget", "set", "240-tokens/month"], { env });
  assert.deepEqual([budget.spent, budget.remaining], [240, 0]);
  assert.equal((await runOnce(cli, "late", flags, env)).reason, "budget");
  assert.equal(real.requests.length, 2);
});
