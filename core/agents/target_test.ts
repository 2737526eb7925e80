import assert from "node:assert/strict";
import * as z from "zod/mini";
import { accountKey, agentFields, checkAgent, describeAgent, PROVIDERS, sessionContract } from "./target.ts";

const agent = (provider, more = {}) => ({ provider, prompt: "Go", model: "a/b", timeoutMs: null, ...more });
const GLASS = { manualBreakGlass: true, safetyReason: "Disposable machine" };
const listing = (lists) => ({ allowlist: { ...lists, safetyReason: "Reviews only" } });

Deno.test("every provider is confined by default, and bypass needs break-glass and a reason", () => {
  for (const provider of PROVIDERS) {
    checkAgent(agent(provider));
    assert.equal(sessionContract(agent(provider)), undefined);
    assert.doesNotMatch(describeAgent(agent(provider)).join(" "), /unconfined|Break-glass/);
    for (const half of [{}, { manualBreakGlass: true, safetyReason: " " }, { safetyReason: "Why" }]) {
      assert.throws(() => checkAgent(agent(provider, { permissionMode: "bypass", ...half })), /--manual-break-glass/);
    }
    const open = agent(provider, { permissionMode: "bypass", ...GLASS });
    checkAgent(open);
    assert.equal(sessionContract(open).safetyReason, GLASS.safetyReason);
    assert.match(describeAgent(open)[0], /^Break-glass/);
  }
});

Deno.test("settings that would not hold are refused with their cause", () => {
  const cases = [
    ["claude", { prompt: " \n" }, /not blank/],
    ["claude", { promptFile: "p.md" }, /not both/],
    ["claude", { model: "--help" }, /model must not start with a dash/],
    ["claude", { worktree: { mode: "auto", base: "-b" } }, /base must not start with a dash/],
    ["claude", { variant: "huge" }, /variant must be one of low/],
    ["claude", { agent: "reviewer" }, /needs configIsolation "none"/],
    ["claude", { sandbox: "read-only" }, /sandbox must be one of enabled/],
    ["claude", { sandbox: "enabled", permissionMode: "plan" }, /does not hold/],
    ["claude", { allowlist: { tools: ["Read"] } }, /needs a safety reason/],
    ["claude", listing({ tools: ["Bash(*)"] }), /plain name/],
    ["claude", listing({ commands: ["git *"] }), /plain words/],
    ["claude", { ...listing({ commands: ["git"] }), permissionMode: "bypass", ...GLASS }, /holds only/],
    ["codex", listing({ commands: ["git"] }), /cannot apply allowlist.commands, which works with claude/],
    ["codex", { maxTurns: 3 }, /cannot apply maxTurns/],
    ["codex", { authProfile: "p" }, /works with codewith$/],
    ["codex", { sandbox: "danger-full-access" }, /--manual-break-glass/],
    ["codex", { sandbox: "read-only", network: true }, /network applies only/],
    ...["/", "//.", "/a/..", "docs", "/a/*"].map((path) => ["codex", { addDirs: [path] }, /added directory/]),
    ["codewith", listing({ tools: ["Read"] }), /cannot apply allowlist.tools/],
    ["opencode", { model: undefined }, /needs a model/],
    ["opencode", { sandbox: "enabled" }, /it has no sandbox/],
    ["aicopilot", { permissionMode: "auto" }, /only with claude/],
    ["gemini", { variant: "high" }, /cannot apply variant/],
    ["gemini", { configIsolation: "safe" }, /always loads/],
    ["cursor", { agent: "a" }, /cannot apply agent/],
    ["cursor", { sandbox: "disabled" }, /--manual-break-glass/],
  ];
  for (const [provider, more, message] of cases) {
    assert.throws(() => checkAgent(agent(provider, more)), { code: "VALIDATION_ERROR", message });
  }
});

Deno.test("a target as 0.4 stored it loads", () => {
  const stored = {
    provider: "codewith",
    prompt: "Work",
    promptSource: { type: "file", path: "/p.md" },
    extraArgs: [],
    configIsolation: "safe",
    permissionMode: "bypass",
    sandbox: "workspace-write",
    worktree: { mode: "off", enabled: false, originalCwd: "/a", cwd: "/a", reason: "worktree mode disabled" },
    routing: { projectPath: "/a", role: "worker" },
  };
  const schema = z.strictObject(agentFields());
  checkAgent({ ...schema.parse(stored), timeoutMs: null });
  assert.equal(schema.safeParse({ ...stored, extraArgs: ["--yolo"] }).success, false);
});

Deno.test("the description and the contract name the rights", () => {
  const settings = agent("gemini", { ...listing({ commands: ["npm test"] }), worktree: { mode: "required" } });
  assert.deepEqual(describeAgent(settings), [
    "It may read and edit files in its working directory.",
    'It may run these commands, unconfined: "npm test".',
    "It loads the user's and the project's gemini configuration, which may grant more.",
    "Each run works in a git worktree, and fails if none can be made.",
  ]);
  assert.deepEqual(sessionContract(settings).restrictions.commands, ["npm test"]);
});

Deno.test("each sign-in has its own account key", () => {
  const sessions = [{}, { authProfile: "a" }, { account: { profile: "a" } }, { account: { profile: "/a" } }];
  const keys = sessions.map((more) => accountKey(agent("codewith", more)));
  assert.deepEqual(keys, ["codewith", "codewith//a", "codewith/a", "codewith/%2Fa"]);
});
