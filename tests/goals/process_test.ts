import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Machine } from "../support/machine.ts";
import { audit, completion, mockModel, node } from "./model.ts";

const DAILY = ["--every", "1d"];

Deno.test("the daemon plans, works, audits and plans again against an OpenAI-compatible endpoint", async () => {
  await using machine = new Machine();
  await using model = mockModel([
    { nodes: [node("second", ["first"]), node("first")] },
    audit("no third part"),
    { nodes: [node("third")] },
    audit(),
  ]);
  const work = 'echo "$LOOPS_GOAL_NODE_KEY" | tee -a ran';
  await machine.create("job", work, "--at", "now", "--goal", "Three parts", "--goal-model", "planner");
  assert.equal((await machine.json(["goal", "show", "job"])).config.objective, "Three parts");
  await machine.startDaemon([], { env: { ...model.env, LOOPS_GOAL_VERIFIER_MODEL: "auditor" } });
  await machine.untilRun("job", "succeeded");
  assert.deepEqual(machine.lines("ran"), ["first", "second", "third"]);
  assert.deepEqual(model.requests.map((request) => request.model), ["planner", "auditor", "planner", "auditor"]);
  const { pathname, authorization, temperature, response_format, messages } = model.requests[2];
  assert.deepEqual(
    [pathname, authorization, temperature, response_format.type, messages.map(({ role }) => role)],
    ["/v1/chat/completions", `Bearer ${model.env.OPENROUTER_API_KEY}`, 0, "json_schema", ["system", "user"]],
  );
  assert.match(messages[1].content, /no third part/);
  const shown = await machine.text(["goal", "show", "job"]);
  assert.match(shown, /Status +complete[^]*Tokens +120[^]*○ +first[^]*● +second[^]*Evidence\n +The reports say so/);
});

Deno.test("a model that is missing, refuses the key or is cut short fails the goal with the cause", async () => {
  await using machine = new Machine();
  await using model = mockModel([
    () => Response.json({ error: { message: `Bad key ${model.env.OPENROUTER_API_KEY}` } }, { status: 401 }),
    () => completion('{"nodes":[', "length"),
  ]);
  await machine.create("job", "touch ran", ...DAILY, "--goal", "Anything");
  const attempt = async (env) => JSON.parse((await machine.run(["--json", "run-now", "job"], { env })).stdout);
  assert.match((await attempt({})).error, /set OPENROUTER_API_KEY or LOOPS_GOAL_BASE_URL/);
  const refused = await attempt(model.env);
  assert.equal(refused.failureClass, "auth");
  assert.match(refused.error, /Bad key \[SCRUBBED\]/);
  const cut = await attempt(model.env);
  assert.deepEqual([cut.status, cut.usage.outputTokens, model.requests.length], ["failed", 10, 2]);
  assert.ok(!existsSync(`${machine.dir}/ran`));
});

/** Stands in for claude: adds a line to `work` where it runs, and keeps its prompt. */
const FAKE_CLAUDE = `#!/bin/sh
cat > "$HOME/prompt"; echo line >> work
echo '{"type":"assistant","message":{"id":"m","content":[{"type":"text","text":"Added a line"}]}}'
echo '{"type":"result","subtype":"success","is_error":false,"result":"Added a line","total_cost_usd":0.01,"usage":{"input_tokens":5,"output_tokens":5}}'
`;

Deno.test("with a check and no key, an agent is told what is lacking and goes on in the same worktree", async () => {
  await using machine = new Machine();
  await Deno.mkdir(`${machine.dir}/bin`);
  await Deno.writeTextFile(`${machine.dir}/bin/claude`, FAKE_CLAUDE, { mode: 0o755 });
  const init =
    "git init -q repo && mkdir repo/sub && git -C repo -c user.name=t -c user.email=t@t commit -q --allow-empty -m a";
  assert.ok((await new Deno.Command("sh", { args: ["-c", init], cwd: machine.dir }).output()).success);
  const check = 'n=$(wc -l < work); echo "only $n lines"; test $n -ge 3';
  const agent = ["--provider", "claude", "--prompt", "Add a line.", "--cwd", "repo/sub", "--worktree", "required"];
  await machine.text(["create", "agent", "job", ...DAILY, ...agent, "--goal", "Three lines", "--goal-check", check], {
    env: { PATH: `${machine.dir}/bin:${machine.env.PATH}` },
  });
  const { code, stdout, stderr } = await machine.run(["run-now", "job"]);
  assert.equal(code, 0, stderr);
  assert.match(stdout, /^Added a line\n[^]*only 1 lines[^]*only 3 lines\n$/);
  assert.match(await Deno.readTextFile(`${machine.dir}/prompt`), /Add a line\.[^]*Three lines[^]*only 2 lines/);
  const { goal } = await machine.json(["goal", "show", "job"]);
  assert.deepEqual([goal.status, goal.turn, goal.tokensUsed], ["complete", 3, 30]);
  assert.ok(!existsSync(`${machine.dir}/repo/sub/work`));
});
