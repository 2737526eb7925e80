import assert from "node:assert/strict";
import { definitionOf, patchOf } from "./definition.ts";

const ORIGIN = { cwd: "/srv/app", path: "/opt/bin", home: "/home/me" };
const CRON = { type: "cron", expression: "0 2 * * *", timezone: "Asia/Tokyo" };
const DELAYED = { type: "interval", everyMs: 1000, anchor: "fixed_delay" };
const commandLoop = (schedule) => ({ schedule, target: { type: "command" } });

Deno.test("values from a file give the same definition as typed flags", () => {
  const shared = { every: "1m", cmd: "true" };
  assert.deepEqual(
    definitionOf("a", { ...shared, attempts: 3, label: "x,y", env: { N: 1 }, timeout: false, breaker: false }),
    definitionOf("a", { ...shared, attempts: "3", label: ["x", "y"], env: ["N=1"], timeout: "none", breaker: "off" }),
  );
});

Deno.test("only a definition with an origin records a directory and PATH", () => {
  const options = { every: "1m", cmd: "true", envFile: "./a.env" };
  const base = { type: "command", command: "true", shell: true };
  assert.deepEqual(definitionOf("a", options).target, { ...base, envFile: "./a.env" });
  assert.deepEqual(definitionOf("a", options, ORIGIN).target, {
    ...base,
    cwd: "/srv/app",
    path: "/opt/bin",
    envFile: "/srv/app/a.env",
  });
  assert.equal(definitionOf("a", { ...options, cwd: "~/x" }, ORIGIN).target.cwd, "/home/me/x");
});

Deno.test("a patch holds what was given and nothing else", () => {
  const cases = [
    [{ tz: "europe/berlin" }, CRON, { schedule: { ...CRON, timezone: "Europe/Berlin" } }],
    [{ cron: "@daily" }, CRON, { schedule: { ...CRON, expression: "@daily" } }],
    [{ expiresAt: "2099-01-01 09:00" }, CRON, { expiresAt: "2099-01-01T00:00:00.000Z" }],
    [{ every: "2s" }, DELAYED, { schedule: { ...DELAYED, everyMs: 2000 } }],
    [{ fixedRate: true }, DELAYED, { schedule: { ...DELAYED, anchor: "fixed_rate" } }],
    [{ jitter: "None", label: ["none"], cwd: "none" }, CRON, { jitterMs: null, labels: [], target: { cwd: null } }],
    [{ unsetEnv: ["A"], env: ["B=x=y"] }, CRON, { target: { env: { A: null, B: "x=y" } } }],
    [{ shell: true, cmd: "a b" }, CRON, { target: { command: "a b", shell: true, args: null } }],
  ];
  for (const [options, current, patch] of cases) {
    assert.deepEqual(patchOf(options, commandLoop(current), ORIGIN), patch);
  }
  assert.throws(() => patchOf({ tz: "UTC" }, commandLoop(DELAYED)), /only a cron schedule has a zone/);
});

Deno.test("a file's keys say what kind of loop it is, and those of another kind are refused", () => {
  const agent = { every: "1m", provider: "Gemini", prompt: "Go" };
  assert.deepEqual(definitionOf("a", { ...agent, worktree: true, addDir: "~/x", allowTool: "a,b" }, ORIGIN).target, {
    type: "agent",
    provider: "gemini",
    prompt: "Go",
    cwd: "/srv/app",
    path: "/opt/bin",
    worktree: { mode: "required" },
    addDirs: ["/home/me/x"],
    allowlist: { tools: ["a", "b"] },
  });
  assert.deepEqual(definitionOf("a", { every: "1m", workflow: "w", input: ["N=1"] }).target, {
    type: "workflow",
    workflowId: "w",
    input: { N: "1" },
  });
  assert.throws(() => definitionOf("a", { ...agent, cmd: "true" }), /--cmd with --provider/);
  assert.throws(
    () => definitionOf("a", { every: "1m", cmd: "true", model: "m" }),
    /--model with a loop that runs a command/,
  );
  assert.throws(() => definitionOf("a", { ...agent, manualBreakGlass: "no" }), /expected true or false/);
  assert.throws(() => definitionOf("a", { ...agent, goalCheck: "true" }), /give --goal/);
});

Deno.test("a patch to an agent keeps the other half of a paired setting", () => {
  const target = {
    type: "agent",
    account: { profile: "work", tool: "t" },
    allowlist: { tools: ["Read"] },
    worktree: { mode: "auto", base: "main" },
  };
  const options = { account: "home", allowCommand: ["git status"], worktree: "required" };
  assert.deepEqual(patchOf(options, { schedule: CRON, target }).target, {
    account: { profile: "home", tool: "t" },
    allowlist: { tools: ["Read"], commands: ["git status"] },
    worktree: { mode: "required", base: "main" },
  });
  const cleared = patchOf({ account: "none", allowTool: ["none"], worktree: "none", goal: "none" }, {
    schedule: CRON,
    target,
  });
  assert.deepEqual(cleared, { target: { account: null, allowlist: null, worktree: null }, goal: null });
});
