import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { sharedDeployment } from "../server/deployment.ts";
import { Cli, LOOPS_BIN } from "../support/cli.ts";
import { Todos } from "../support/todos.ts";

const deployment = sharedDeployment();
const vars = (values) => Object.entries(values).map(([name, value]) => `--var=${name}=${value}`);

/** The example of the manual. */
const GREET = /```yaml\n(.*?)```/s.exec(Deno.readTextFileSync(new URL("../../docs/templates.md", import.meta.url)))[1];

async function lifecycle(cli, env) {
  const json = (...args) => cli.json(args, { env });
  const code = async (...args) => (await cli.run(args, { env })).code;
  Deno.writeTextFileSync(`${cli.dir}/greet.yaml`, GREET);
  assert.equal((await json("templates", "validate", "greet.yaml")).ok, true);
  assert.equal((await json("templates", "import", "greet.yaml")).replaced, false);
  assert.equal(await code("templates", "import", "greet.yaml"), 4);
  assert.equal((await json("templates", "import", "greet.yaml", "--replace")).replaced, true);
  const clash = await cli.run(["templates", "import", "-", "--replace"], {
    env,
    stdin: GREET.replace("id: greet", "id: pr-review"),
  });
  assert.match(clash.stderr, /taken by the builtin template/);
  assert.deepEqual((await json("templates", "list", "--source", "custom")).map(({ id }) => id), ["greet"]);
  assert.equal((await json("template", "show", "Greeting")).id, "greet");
  assert.equal((await json("templates", "validate")).templates.length, 12);
  assert.equal(await code("templates", "render", "greet"), 64);
  const who = "$(touch owned); `touch owned` \"'";
  const workflow = await json("workflows", "create", "--template", "greet", "--name", "hi", ...vars({ who }));
  assert.equal(workflow.name, "hi");
  assert.ok((await cli.text(["workflows", "run", "hi"], { env })).includes(`Hello, ${who}`));
  assert.ok(!existsSync(`${cli.dir}/owned`));
  await json("templates", "remove", "greet");
  assert.equal(await code("templates", "show", "greet"), 3);
}

Deno.test("embedded: a template is imported, rendered and run, and its variable stays text", async () => {
  await using cli = new Cli();
  await lifecycle(cli, {});
  const bad = await cli.run(["templates", "validate", "-"], { stdin: GREET.replace("$WHO", "${who}") });
  assert.match(bad.stderr, /stdin:\d+:\d+: A variable cannot be part of a command/);
  assert.equal((await cli.run(["workflows", "create", "greet.yaml", "--template", "greet"])).code, 64);
});

Deno.test("remote: a template is imported, rendered and run, and its variable stays text", async () => {
  const tenant = await deployment().tenant();
  await tenant.startRunner("runner");
  await lifecycle(deployment().cli, tenant.env);
});

/** A repository, and a `codex` that notes each of its runs in its working directory. */
async function project(cli, todos) {
  const events = [{ type: "item.completed", item: { type: "agent_message", text: "Done" } }, {
    type: "turn.completed",
    usage: { input_tokens: 1, output_tokens: 1 },
  }];
  const script = `#!/bin/sh\ncat >>prompts; pwd >>'${cli.dir}/places'\n${
    events.map((event) => `echo '${JSON.stringify(event)}'`).join("\n")
  }\n`;
  Deno.writeTextFileSync(`${todos.directory}/codex`, script, { mode: 0o755 });
  const setUp =
    "git init -q repo && git -C repo -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m first";
  assert.ok((await new Deno.Command("sh", { args: ["-c", setUp], cwd: cli.dir }).output()).success);
  const env = { PATH: `${todos.directory}:${LOOPS_BIN.replace(/\/[^/]+$/, "")}:/usr/bin:/bin` };
  let made = 0;
  return async (template, values) => {
    const flags = vars({ projectPath: "repo", provider: "codex", ...values });
    const { id } = await cli.json(["workflows", "create", "--template", template, "--name", `w${made++}`, ...flags], {
      env,
    });
    return (await cli.json(["workflows", "run", id], { env })).steps.map(({ status }) => status);
  };
}

Deno.test("worker and verifier share a worktree, behind the task's gate", async () => {
  await using cli = new Cli();
  using todos = new Todos({ tasks: [{ id: "t1" }] });
  const run = await project(cli, todos);
  assert.deepEqual(await run("todos-task-worker-verifier", { taskId: "missing" }), ["skipped", "skipped", "skipped"]);
  assert.deepEqual(await run("todos-task-worker-verifier", { taskId: "t1" }), ["succeeded", "succeeded", "succeeded"]);
  const [first, second] = Deno.readTextFileSync(`${cli.dir}/places`).split("\n");
  assert.ok(first.startsWith(`${cli.dataDir}/worktrees/repo-t1-`), first);
  assert.equal(second, first);
});

Deno.test("remediation starts agents only for a bounded number of findings", async () => {
  await using cli = new Cli();
  using todos = new Todos({ doctor: { schema_version: "todos.routing_doctor.v1", findings: [{}, {}] } });
  const run = await project(cli, todos);
  assert.deepEqual(await run("routing-remediation", { maxRepairs: 1 }), ["skipped", "skipped", "skipped"]);
  assert.deepEqual(await run("routing-remediation", {}), ["succeeded", "succeeded", "succeeded"]);
  const [place] = Deno.readTextFileSync(`${cli.dir}/places`).split("\n");
  const [, report] = /Report of the preflight: (.*)/.exec(Deno.readTextFileSync(`${place}/prompts`));
  assert.ok(report.startsWith(`${cli.dir}/repo/.loops/routing-remediation/`), report);
  assert.equal(JSON.parse(Deno.readTextFileSync(report)).schema, "loops.routing_remediation_preflight.v1");
});
