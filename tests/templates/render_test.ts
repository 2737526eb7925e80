import assert from "node:assert/strict";
import * as fc from "fast-check";
import { PROVIDERS } from "../../core/agents/providers.ts";
import { rightsOf } from "../../core/agents/rights.ts";
import { checkTemplate } from "../../core/templates/check.ts";
import { builtinTemplates, findTemplate } from "../../core/templates/find.ts";
import { renderDefinition } from "../../core/templates/render.ts";
import { templateDefinitionSchema } from "../../core/templates/template.ts";
import { referencesOf } from "../../core/workflows/references.ts";

const PAIR = ["worker", "verifier"];
const EVENT = { eventId: "e", eventType: "push", eventSource: "git", eventJson: {} };
const BUILTINS = {
  "todos-task-worker-verifier": [{ taskId: "t" }, "auto", ["source-task-gate", ...PAIR]],
  "event-worker-verifier": [EVENT, "auto", PAIR],
  "bounded-agent-worker-verifier": [{ objective: "o" }, "auto", PAIR],
  "task-lifecycle": [{ taskId: "t" }, "required", [
    "source-task-gate",
    "triage",
    "triage-gate",
    "planner",
    "planner-gate",
    ...PAIR,
  ]],
  "pr-review": [{ prNumber: "7" }, "required", PAIR],
  "scheduled-audit": [{ objective: "o" }, "required", PAIR],
  "knowledge-refresh": [{}, "required", PAIR],
  "report-only": [{ objective: "o" }, "main", PAIR],
  "incident-response": [{ objective: "o" }, "required", PAIR],
  "deterministic-check-create-task": [{ checkCommand: "true" }, undefined, ["check"]],
  "routing-remediation": [{}, "required", ["routing-doctor-preflight", ...PAIR]],
};

const builtin = async (id, values = {}, options?) =>
  renderDefinition(await findTemplate(undefined, id), { projectPath: "/repo", ...BUILTINS[id][0], ...values }, options);
const agentsOf = ({ steps }) => steps.map(({ target }) => target).filter(({ type }) => type === "agent");
const custom = (target, variables = [{ name: "v" }], step = {}) =>
  templateDefinitionSchema().parse({
    id: "t",
    name: "t",
    variables,
    workflow: { steps: [{ id: "s", target: { type: "command", ...target }, ...step }] },
  });
const targetOf = async (template, values) => (await renderDefinition(template, values)).steps[0].target;

Deno.test("each built-in template is a valid file, and gives its chain of steps in one worktree", async () => {
  const templates = await builtinTemplates();
  assert.deepEqual(templates.map(({ id }) => id), Object.keys(BUILTINS));
  for (const template of templates) {
    await checkTemplate(template);
    const [, mode, ids] = BUILTINS[template.id];
    const workflow = await builtin(template.id);
    assert.deepEqual(workflow.steps.map(({ id }) => id), ids);
    assert.deepEqual(workflow.steps.flatMap(({ dependsOn }) => dependsOn), ids.slice(0, -1));
    for (const { worktree } of agentsOf(workflow)) {
      assert.deepEqual(worktree, { ...agentsOf(workflow)[0].worktree, mode });
    }
  }
});

Deno.test("by default every provider's agents are confined and have a time limit", async () => {
  for (const id of Object.keys(BUILTINS).filter((id) => BUILTINS[id][1])) {
    for (const provider of PROVIDERS) {
      for (const target of agentsOf(await builtin(id, { provider, model: "a/b" }))) {
        const { unconfined, writes } = rightsOf(target);
        assert.deepEqual(
          [unconfined, writes, target.timeoutMs],
          [false, id !== "report-only", 7_200_000],
          `${id} ${provider}`,
        );
      }
    }
  }
});

Deno.test("no variable gives full access, or lets a report write", async () => {
  const glass = { manualBreakGlass: "true", safetyReason: "please" };
  const ways = [
    { sandbox: "danger-full-access" },
    { provider: "cursor", sandbox: "disabled" },
    { provider: "claude", permissionMode: "bypass" },
    { provider: "claude", permissionMode: "auto", allowCommands: "ls" },
    { provider: "gemini", permissionMode: "bypass" },
    { provider: "claude", allowCommands: "git status,bash -c" },
  ];
  for (const way of ways) {
    await assert.rejects(builtin("pr-review", { ...glass, ...way }), /cannot give an agent full access/);
  }
  await assert.rejects(builtin("report-only", { sandbox: "workspace-write" }), /only reads/);
  const granted = await builtin("pr-review", { ...glass, ...ways[0] }, { breakGlass: true });
  assert.ok(rightsOf(agentsOf(granted)[0]).unconfined);
  await assert.rejects(
    checkTemplate(custom({ type: "agent", provider: "codex", promptFile: "/etc/hostname" })),
    /promptFile/,
  );
});

Deno.test("a pool gives worker and verifier different profiles, the same each time", async () => {
  const profiles = async (values) =>
    agentsOf(await builtin("todos-task-worker-verifier", { authProfilePool: "a, b", ...values })).map((t) =>
      t.authProfile
    ).join();
  const seen = await Promise.all(["1", "2", "1"].map((taskId) => profiles({ taskId })));
  assert.deepEqual(seen.slice(0, 2).sort(), ["a,b", "b,a"]);
  assert.equal(seen[2], seen[0]);
  assert.match(await profiles({ workerAuthProfile: "mine" }), /^mine,[ab]$/);
});

Deno.test("a step with `if` joins the chain only when its variable is true", async () => {
  const { steps } = await builtin("task-lifecycle", { prHandoff: "YES" });
  assert.deepEqual(steps.slice(-2).map(({ id, dependsOn }) => [id, ...dependsOn]), [["pr-handoff", "worker"], [
    "verifier",
    "pr-handoff",
  ]]);
});

Deno.test("values are typed, and $${ is an escape", async () => {
  const types = { n: "number", b: "boolean", j: "json", l: "string[]", d: "duration", unset: "string" };
  const template = custom(
    {
      command: "echo",
      args: ["${n}", "j=${j}", "$${n}", "${unset?}", "${unset|l}"],
      timeoutMs: "${d}",
      cwd: "${unset?}",
    },
    Object.entries(types).map(([name, type]) => ({ name, type })),
    { attempts: "${n}", continueOnFailure: "${b}", runsOn: "${l}" },
  );
  await checkTemplate(template);
  const values = { n: " 3 ", b: "On", j: '{"a": "${n}"}', l: "x, y", d: "2m" };
  assert.deepEqual((await renderDefinition(template, values)).steps[0], {
    id: "s",
    dependsOn: [],
    attempts: 3,
    continueOnFailure: true,
    runsOn: ["x", "y"],
    target: {
      type: "command",
      command: "echo",
      args: ["3", 'j={"a":"${n}"}', "${n}", '["x","y"]'],
      timeoutMs: 120_000,
    },
  });
  const faults = [[{ n: "0x10" }, /"n": it must be a number/], [{ b: "2" }, /true or false/], [{ j: "{" }, /JSON/], [{
    nn: "1",
  }, /did you mean "n"/], [{ d: "" }, /Missing variable "d"/]];
  for (const [change, message] of faults) {
    await assert.rejects(renderDefinition(template, { ...values, ...change }), message);
  }
  await assert.rejects(builtin("pr-review", { prNumber: "" }), /"prUrl" or "prNumber"/);
  await assert.rejects(builtin("pr-review", { projectPath: "repo" }), /absolute path/);
});

Deno.test("a template that would make a variable part of a script or of its structure is refused", async () => {
  const scripts = [
    { command: "echo '${v}'", shell: true },
    { command: "${v}" },
    { command: "bash", args: ["-o", "pipefail", "-lc", "--", "echo ${v}"] },
    { command: "env", args: ["A=1", "/bin/sh", "${v}", "${v}"] },
    { command: "sh", args: "${v}" },
    { command: "sh", args: ["-c", "echo ${v}", "sh"] },
    { command: "sh -c", shell: true, args: ["${v}"] },
    { command: "python3", args: ["-c", "print('${v}')"] },
    { command: "ssh", args: ["host", "ls", "${v}"] },
    { command: "sh", stdin: "echo ${v}" },
    { command: "bash", args: ["-s", "first"], stdin: "${v}" },
    { command: "php", args: ["-r", "${v}"] },
    { command: "env", args: ["A=1", "${v}"] },
    { command: "nice timeout 30s", shell: true, args: ["${v}"] },
  ];
  for (const target of scripts) {
    await assert.rejects(checkTemplate(custom(target)), /part of a command/, JSON.stringify(target));
  }
  await assert.rejects(
    checkTemplate(custom({ command: "a" }, undefined, { goal: { objective: "o", check: "${v}" } })),
    /part of a command/,
  );
  for (const field of [{ env: "${v}" }, { shell: "${v}" }, { env: { BASH_ENV: "${v}" } }, { type: "${v}" }]) {
    await assert.rejects(checkTemplate(custom({ command: "a", ...field })), /cannot decide/);
  }
  await assert.rejects(checkTemplate(custom({ command: "ls ${HOME}", shell: true })), /write \$\$\{HOME\}/);
  await assert.rejects(checkTemplate(custom({ command: "ls", colour: "${v?}", size: 1 })), /size/);
  await checkTemplate(custom({ command: "sh", args: ["-c", 'echo "$1"', "sh", "${v}"] }));
  await checkTemplate(custom({ command: "timeout", args: ["5", "python3", "read.py", "${v}"], stdin: "${v}" }));
});

Deno.test("any text reaches a command as it is, and never makes a prompt refer to a step", async () => {
  const template = custom({ command: 'echo "$V"', shell: true, env: { V: "<${v}>" } });
  const pieces = fc.constantFrom("$", "{", "}", "${v}", "$&", "'", "\n", "${{", " steps.worker.outputs.x ", "}}", "é");
  const texts = fc.array(pieces, { minLength: 1 }).map((parts) => parts.join(""));
  const property = fc.asyncProperty(texts, async (v) => {
    if (!v.includes("steps")) assert.equal((await targetOf(template, { v })).env.V, `<${v}>`);
    const { steps } = await builtin("event-worker-verifier", { eventMessage: v, eventJson: { v } });
    assert.deepEqual(steps.flatMap(({ target }) => referencesOf(target)), []);
  });
  await fc.assert(property, { seed: 6, numRuns: 200, examples: [["${{ steps.worker.outputs.x }}"]] });
  await assert.rejects(targetOf(template, { v: "${{ input.secret }}" }), /cannot hold a reference/);
});

Deno.test("a template cannot multiply a value without bound", async () => {
  const template = custom({ command: "echo", args: ["${v}".repeat(100_000)] });
  await assert.rejects(targetOf(template, { v: "x".repeat(100_000) }), /more than 16000000 characters/);
});
