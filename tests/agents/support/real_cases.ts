import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import type { AgentJob } from "../../../adapters/agents/execute.ts";
import type { AgentSettings } from "../../../core/agents/target.ts";
import type { RealProvider } from "./install.ts";
import { makeRepository, runAgent } from "./job.ts";
import { type RealCli, realCli } from "./real_cli.ts";

export const DONE = { say: "Done." };

/** Runs the real CLI in its directory. `shown` explains a failed assertion. */
export async function runReal(cli: RealCli, settings: Partial<AgentSettings> = {}, job: Partial<AgentJob> = {}) {
  const { output, ...result } = await runAgent({ ...cli.settings, cwd: cli.directory, ...settings }, {
    env: cli.env,
    stateDir: `${cli.directory}/state`,
    ...job,
  });
  return { ...result, shown: `${JSON.stringify(result)}\n${output.slice(-4000)}` };
}

/** Registers what every real CLI must do. `resetWithinMs` is unset for those that never say when a limit ends. */
export function testRealCli(provider: RealProvider, resetWithinMs?: number): void {
  Deno.test(`real ${provider} writes a file in a worktree with the default rights`, async () => {
    await using cli = await realCli(provider, [{ write: "out.txt", content: "hello" }, DONE]);
    const cwd = makeRepository(cli.directory);
    const { agent, shown } = await runReal(cli, { cwd, prompt: "--write a greeting", worktree: { mode: "required" } });
    assert.deepEqual([agent.failure, agent.warnings, agent.finalText], [undefined, undefined, "Done."], shown);
    assert.equal(Deno.readTextFileSync(`${agent.worktree!.path}/out.txt`), "hello");
    assert.ok(agent.worktree!.kept && agent.sessionId);
    assert.ok(!existsSync(`${cwd}/out.txt`));
    assert.ok(cli.requests[0]!.includes("--write a greeting"));
    assert.deepEqual([agent.total?.inputTokens, agent.total?.outputTokens], [200, 40]);
  });

  Deno.test(`real ${provider} fails fast on a 401`, async () => {
    await using cli = await realCli(provider, [{ status: 401, message: "Invalid API key" }]);
    const { agent, process, shown } = await runReal(cli);
    assert.deepEqual([process.ending, agent.failure?.class, agent.total?.inputTokens], ["exited", "auth", 0], shown);
    assert.ok(cli.requests.length <= 5, `${cli.requests.length} requests`);
  });

  Deno.test(`real ${provider} reports a usage limit`, async () => {
    const usageLimitUntilMs = Math.floor(Date.now() / 1000) * 1000 + (provider === "codex" ? 50 : 2) * 3_600_000;
    await using cli = await realCli(provider, [{ usageLimitUntilMs }], { subscription: true });
    const { agent, shown } = await runReal(cli);
    assert.equal(agent.failure?.class, "usage_limit", shown);
    if (resetWithinMs === undefined) return assert.equal(agent.failure.resetsAt, undefined);
    const lateMs = agent.failure.resetsAt! - usageLimitUntilMs;
    assert.ok(lateMs >= 0 && lateMs <= resetWithinMs, shown);
  });
}

/** Registers the cases of a CLI that has no sandbox, and so no shell unless commands are listed. */
export function testShellLimits(provider: RealProvider): void {
  const unlisted = { shell: "git init -q unlisted" };

  Deno.test(`real ${provider} is refused a shell by default, which fails the run`, async () => {
    await using cli = await realCli(provider, [unlisted, DONE]);
    const { agent, shown } = await runReal(cli);
    assert.equal(agent.failure?.class, "refused", shown);
    assert.ok(!existsSync(`${cli.directory}/unlisted`));
  });

  Deno.test(`real ${provider} runs only the listed commands, and writes only in its directories`, async () => {
    await using cli = await realCli(provider, []);
    const [cwd, added] = [`${cli.directory}/project`, `${cli.directory}/added`];
    for (const path of [cwd, added]) Deno.mkdirSync(path);
    cli.replies.push(
      { shell: "git init -q --bare listed" },
      unlisted,
      { shell: `git init -q --bare first && ${unlisted.shell}` },
      { write: `${added}/in.txt`, content: "x" },
      { write: `${cli.directory}/outside.txt`, content: "x" },
      DONE,
    );
    const allowlist = { commands: ["git init -q --bare"], safetyReason: "Makes repositories" };
    const { agent, shown } = await runReal(cli, { cwd, allowlist, addDirs: [added] });
    const made = ["project/listed", "project/unlisted", "added/in.txt", "outside.txt"];
    assert.deepEqual(made.map((path) => existsSync(`${cli.directory}/${path}`)), [true, false, true, false], shown);
    assert.equal(agent.failure, undefined, shown);
    assert.match(agent.warnings?.[0] ?? "", /^Refused 3 of 5 tool calls/, shown);
  });
}

/** Registers the cases of limits that are too slow to check on every run of the tests. */
export function testNarrowRights(provider: RealProvider, readTool: string): void {
  const narrow = { plan: { permissionMode: "plan" }, "tool list": { allowlist: { tools: [readTool] } } } as const;
  for (const [name, settings] of Object.entries(narrow)) {
    Deno.test(`real ${provider} cannot write under a ${name}`, async () => {
      await using cli = await realCli(provider, [{ write: "out.txt", content: "x" }, DONE]);
      const { agent, shown } = await runReal(cli, { ...settings as object, safetyReason: "Reads only" });
      assert.ok(!existsSync(`${cli.directory}/out.txt`), shown);
      assert.equal(agent.failure?.class, "refused", shown);
    });
  }

  Deno.test(`real ${provider} is stopped at its limit of turns`, async () => {
    await using cli = await realCli(provider, ["a", "b", "c", "d"].map((write) => ({ write, content: "x" })));
    const { agent, shown } = await runReal(cli, { maxTurns: 2 });
    assert.equal(agent.failure?.class, "cap_reached", shown);
    assert.ok(existsSync(`${cli.directory}/b`), shown);
  });
}
