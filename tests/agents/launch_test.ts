import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { applyAccount } from "../../adapters/agents/account.ts";
import { preflightAgent } from "../../adapters/agents/preflight.ts";
import { makeRepository, runAgent, settingsOf, standIn, tempDirectory } from "./support/job.ts";

const GLASS = { permissionMode: "bypass", manualBreakGlass: true, safetyReason: "Disposable machine" };

async function launched(settings, job = {}) {
  let seen;
  const run = (command) => {
    const path = command.argv[command.argv.indexOf("--policy") + 1];
    const policy = command.argv.includes("--policy") ? Deno.readTextFileSync(path) : undefined;
    const line = command.argv.join(" ").replace(/--policy \S+/, "--policy FILE");
    seen = { ...command, line, policy, path, prompt: new TextDecoder().decode(command.stdin) };
    return Promise.resolve({ ending: "exited", exitCode: 0 });
  };
  const { process } = await runAgent({ cwd: "/project", ...settings }, { run, ...job });
  return seen ?? process;
}

const EXEC =
  'exec --json --skip-git-repo-check --sandbox workspace-write --ignore-user-config -c approval_policy="never"';
const RUN = "run --format json --dir /project --title Loops run --pure";

Deno.test("each provider's default command confines it, with the prompt on stdin", async () => {
  const expected = {
    claude: "claude -p --output-format stream-json --verbose --permission-mode acceptEdits --setting-sources  " +
      "--strict-mcp-config --disallowedTools WebFetch --disallowedTools WebSearch",
    codex: `codex ${EXEC} -c sandbox_workspace_write.network_access=false ` +
      "-c features.unbounded_connection_retries=false",
    codewith: `codewith ${EXEC} -c sandbox_workspace_write.network_access=true`,
    opencode: `opencode ${RUN} --model mock/m`,
    aicopilot: `aicopilot ${RUN}`,
    gemini: "gemini --output-format stream-json --skip-trust --approval-mode auto_edit --policy FILE",
    cursor: "agent -p --trust --output-format stream-json --sandbox enabled",
  };
  for (const [provider, line] of Object.entries(expected)) {
    const command = await launched({ provider }, { promptSuffix: "Then stop." });
    assert.deepEqual([command.line, command.prompt], [line, "Do the task.\n\nThen stop."]);
  }
  assert.equal(JSON.parse((await launched({ provider: "opencode" })).env.OPENCODE_PERMISSION).bash, "deny");
  assert.equal(JSON.parse((await launched({ provider: "aicopilot" })).env.AICOPILOT_PERMISSION).bash, "deny");
  const { policy, path } = await launched({ provider: "gemini" });
  assert.match(policy, /toolName = \["run_shell_command".*\ndecision = "deny"/);
  assert.ok(!existsSync(path));
});

Deno.test("settings reach the provider's own flags", async () => {
  const cases = [
    [{ provider: "claude", ...GLASS }, "--permission-mode bypassPermissions"],
    [{ provider: "codex", ...GLASS }, "--sandbox danger-full-access"],
    [{ provider: "opencode", ...GLASS }, "--auto"],
    [{ provider: "aicopilot", ...GLASS }, "--dangerously-skip-permissions"],
    [{ provider: "gemini", ...GLASS }, "--approval-mode yolo"],
    [{ provider: "cursor", ...GLASS, model: "m" }, "--sandbox enabled --force --model m"],
    [{ provider: "cursor", permissionMode: "plan" }, "--mode plan"],
    [{ provider: "codewith", authProfile: "second" }, "codewith --auth-profile second exec"],
    [{ provider: "codex", variant: 'a"b', addDirs: ["/x"] }, 'model_reasoning_effort="a\\"b" --add-dir /x'],
    [{ provider: "codex", network: true }, "network_access=true"],
    [{ provider: "claude", sandbox: "enabled" }, '"failIfUnavailable":true'],
    [{ provider: "claude", variant: "high", maxTurns: 3 }, "--effort high --max-turns 3 --max-budget-usd 0.250000"],
    [{ allowlist: { tools: ["Write", "Bash"], safetyReason: "r" } }, "--tools Write,Bash --disallowedTools"],
  ];
  for (const [settings, part] of cases) {
    const { line } = await launched(settings, { cap: { usd: 0.25 } });
    assert.ok(line.includes(part), `${line} lacks ${part}`);
  }
  assert.equal(JSON.parse((await launched(GLASS)).env.LOOPS_AGENT_SESSION_CONTRACT).safetyReason, GLASS.safetyReason);
  assert.equal((await launched({ permissionMode: "bypass" })).ending, "not_started");
});

Deno.test("a prompt file is read at each run, and a bad one starts nothing", async () => {
  using directory = tempDirectory();
  const run = (content) => {
    if (content !== undefined) Deno.writeTextFileSync(`${directory.path}/p.md`, content);
    return launched({ prompt: undefined, promptFile: "p.md", cwd: directory.path });
  };
  assert.match((await run()).error, /^Cannot read the prompt file ".*\/p\.md": it does not exist$/);
  assert.equal((await run("First")).prompt, "First");
  assert.equal((await run("\ufeffOne\r\nTwo")).prompt, "One\nTwo");
  assert.match((await run("\ufeff \r\n")).error, /it is blank/);
  assert.match((await run("H\0i\0")).error, /not UTF-8/);
  assert.match((await run("x".repeat(1_000_001))).error, /the limit is 1000000/);
});

Deno.test("preflight names what is missing", async () => {
  using directory = tempDirectory();
  const env = standIn(directory.path, "codewith", `echo '{"profiles":[{"name":"first"}]}'`);
  const cwd = makeRepository(directory.path);
  const good = { provider: "codewith", cwd, authProfile: "first", worktree: { mode: "required" } };
  await preflightAgent(settingsOf(good), env);
  const faults = [
    [{ prompt: undefined, promptFile: "none.md" }, /prompt file .* does not exist/],
    [{ authProfile: "second" }, /auth profile "second": codewith does not list it/],
    [{ cwd: directory.path }, /Cannot make a worktree .*not a git repository/],
    [{ worktree: { mode: "required", base: "gone" } }, /"gone" names no commit/],
    [{}, /"codewith": program not found/, { PATH: cwd }],
  ];
  for (const [change, message, variables = env] of faults) {
    const checked = preflightAgent(settingsOf({ ...good, ...change }), variables);
    await assert.rejects(checked, { code: "PREFLIGHT_FAILED", message });
  }
});

Deno.test("an account replaces the inherited sign-ins, and its output is never run", async () => {
  using directory = tempDirectory();
  const script = String.raw`case $2 in
work) cat <<'END'
# A comment
export CLAUDE_CONFIG_DIR="${directory.path}"
export NOTE='it'\''s $(id)'
END
echo "export ASKED='$*'";;
gone) echo 'export CODEX_HOME=/no/such/place';;
quiet) ;;
*) echo 'No such profile' >&2; exit 1;;
esac`;
  const { PATH } = standIn(directory.path, "accounts", script);
  const env = { PATH, KEPT: "1", ANTHROPIC_API_KEY: "k", GH_TOKEN: "t", XDG_CONFIG_HOME: "/x", CODEX_HOME: "/y" };
  assert.deepEqual(await applyAccount(env, { profile: "work" }, "claude"), {
    PATH,
    KEPT: "1",
    CLAUDE_CONFIG_DIR: directory.path,
    NOTE: "it's $(id)",
    ASKED: "env work --tool claude",
    LOOPS_ACCOUNT_PROFILE: "work",
    LOOPS_ACCOUNT_TOOL: "claude",
  });
  const faults = { gone: /does not exist/, quiet: /exported no variables/, other: /No such profile/, "-x": /a dash/ };
  for (const [profile, message] of Object.entries(faults)) {
    await assert.rejects(applyAccount(env, { profile }, "codex"), { code: "PREFLIGHT_FAILED", message });
  }
  await assert.rejects(applyAccount(env, { profile: "work" }, undefined), /--account-tool/);
});
