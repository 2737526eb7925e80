import assert from "node:assert/strict";
import { MAX_RESULT_CHARS } from "../../adapters/mcp/bound.ts";
import { Cli } from "../support/cli.ts";
import { mcpOverStdio, MUTATIONS } from "../support/mcp.ts";

const schedule = { type: "interval", everyMs: 86_400_000 };
const step = (id, target = { type: "command", command: "echo", args: [id] }) => ({ id, target });

/** Every page of a tool's answer. */
async function pagesOf(mcp, name, input) {
  const pages = [await mcp.call(name, input)];
  while (pages.at(-1).nextPage) pages.push(await mcp.call(name, { ...input, ...pages.at(-1).nextPage }));
  for (const page of pages) assert.ok(JSON.stringify(page).length <= MAX_RESULT_CHARS);
  return pages;
}

Deno.test("by default only reading tools are listed, in under 20 KB, and the others are refused", async () => {
  await using cli = new Cli();
  await using mcp = await mcpOverStdio(cli);
  assert.equal(mcp.client.getServerVersion().name, "loops");
  assert.ok(JSON.stringify({ tools: mcp.tools }).length < 20_000);
  assert.ok(mcp.tools.every(({ annotations, outputSchema }) => annotations.readOnlyHint && outputSchema));
  assert.throws(() => Deno.statSync(cli.dataDir), Deno.errors.NotFound);

  await cli.create("kept", "true", "--every", "1d");
  const catalog = await cli.json(["mcp", "list-tools"]);
  assert.deepEqual(catalog.filter((tool) => tool.readOnly).map(({ name }) => name), mcp.tools.map(({ name }) => name));
  assert.deepEqual(JSON.parse((await mcp.client.readResource({ uri: "loops://tools" })).contents[0].text), catalog);
  for (const { name } of catalog.filter((tool) => tool.guarded)) {
    await assert.rejects(mcp.call(name.replace("loops_", ""), { idOrName: "kept" }), { code: "MCP_REFUSED" }, name);
  }
  const workflow = { name: "w", steps: [step("a")] };
  await assert.rejects(mcp.call("workflow_validate", { workflow, preflight: true }), { code: "MCP_REFUSED" });
  assert.equal((await mcp.call("workflow_validate", { workflowJson: JSON.stringify(workflow) })).valid, true);
  assert.equal((await mcp.call("show", { idOrName: "kept" })).loop.status, "active");
  assert.equal((await mcp.call("doctor")).ok, true);
  assert.equal((await mcp.call("daemon_status")).loops.active, 1);
  await assert.rejects(mcp.call("constructor"), /not found/);
});

Deno.test("no tool makes an agent loop, a goal, a budget or a shell line, nor deletes", async () => {
  await using cli = new Cli();
  await using mcp = await mcpOverStdio(cli, MUTATIONS);
  assert.deepEqual(mcp.tools.filter((tool) => !tool.annotations.readOnlyHint).map(({ name }) => name.slice(6)).sort(), [
    ...["archive", "cancel", "create_command", "create_workflow", "labels_update", "pause", "receipt_write"],
    ...["resume", "run_now", "stop", "unarchive"],
  ]);
  for (const extra of [{ shell: true }, { keep: 1 }, { goal: { objective: "x" } }, { budgets: [] }, { when: "true" }]) {
    const input = { name: "a", schedule, command: "true", ...extra };
    await assert.rejects(mcp.call("create_command", input), { code: "VALIDATION_ERROR" });
  }
  const agent = { name: "paid", steps: [step("a", { type: "agent", provider: "claude", prompt: "x" })] };
  await Deno.writeTextFile(`${cli.dir}/paid.json`, JSON.stringify(agent));
  await cli.json(["workflows", "create", "paid.json"]);
  const workflows = [
    "paid",
    { ...agent, name: "new" },
    { steps: [step("a")], goal: { objective: "x" } },
    { steps: [{ ...step("a"), goal: { objective: "x" } }] },
    { steps: [step("a", { type: "command", command: "true", shell: true })] },
  ];
  for (const workflow of workflows) {
    await assert.rejects(mcp.call("create_workflow", { name: "a", schedule, workflow }), { code: "MCP_REFUSED" });
  }
  assert.deepEqual(await cli.json(["list"]), []);
  assert.equal((await mcp.call("workflows_list")).workflows.length, 1);
});

Deno.test("a workflow is created, run and read in pages, and a refused call can be corrected", async () => {
  await using cli = new Cli();
  await using mcp = await mcpOverStdio(cli, MUTATIONS);
  const workflow = { steps: ["a", "b", "c", "d", "e"].map((id) => step(id)) };
  const bad = { type: "cron", expression: "0 24 * * *" };
  await assert.rejects(mcp.call("create_workflow", { name: "flow", schedule: bad, workflow }), /hour/);
  await mcp.call("create_workflow", { name: "flow", schedule, workflow });
  const { run } = await mcp.call("run_now", { idOrName: "flow", mode: "execute" });
  const pages = await pagesOf(mcp, "workflow_run_inspect", { runId: run.id, limit: 2, showOutput: true });
  assert.equal(pages.flatMap(({ steps }) => steps.map(({ stdout }) => stdout)).join(""), "a\nb\nc\nd\ne\n");
  const { events } = await mcp.call("workflow_run_inspect", { runId: run.id });
  assert.deepEqual(pages.flatMap((page) => page.events), events);
  const { runs } = await mcp.call("workflow_read", { idOrName: "flow", includeRuns: true, includeEvents: true });
  assert.deepEqual(runs[0].events, events);
});

Deno.test("large answers stay valid, and their pages add up to the whole", async () => {
  await using cli = new Cli();
  await using mcp = await mcpOverStdio(cli, MUTATIONS);
  const names = Array.from({ length: 30 }, (_, index) => `loop-${index}`);
  for (const name of names) {
    await mcp.call("create_command", { name, schedule, command: "true", description: "x ".repeat(5000) });
  }
  const pages = await pagesOf(mcp, "list", { limit: 500 });
  assert.ok(pages.length > 2);
  assert.deepEqual(pages.flatMap(({ loops }) => loops.map(({ name }) => name)).sort(), names.toSorted());

  const args = Array(3000).fill("word ".repeat(20));
  const huge = await mcp.call("create_command", { name: "huge", schedule, command: "true", args });
  assert.ok(huge.truncated && huge.loop.name === "huge" && JSON.stringify(huge).length <= MAX_RESULT_CHARS);

  await mcp.call("create_command", { name: "loud", schedule, command: "seq", args: ["-f", "é€ %g", "9000"] });
  for (let count = 0; count < 5; count++) await mcp.call("run_now", { idOrName: "loud", mode: "execute" });
  const logs = await pagesOf(mcp, "logs", { idOrName: "loud" });
  assert.equal(logs.map(({ text }) => text).join(""), await cli.text(["logs", "loud"]));
  const runs = await pagesOf(mcp, "runs", { idOrName: "loud", showOutput: true, maxOutputChars: 32_000 });
  assert.equal(new Set(runs.flatMap((page) => page.runs.map(({ id }) => id))).size, 5);
  const { latestRun } = await mcp.call("show", { idOrName: "loud", showOutput: true, maxOutputChars: 20 });
  assert.match(latestRun.stdout, /^é€ 1\né€ 2\n\n\[truncated \d+ characters\]\n.\né€ 9000\n$/s);
});

Deno.test("the health tools find a failing loop and say why", async () => {
  await using cli = new Cli();
  await cli.create("sick", "echo 429 Too Many Requests >&2; exit 1", "--at", "now");
  await cli.create("well", "true", "--every", "1d");
  await cli.run(["tick"]);
  await using mcp = await mcpOverStdio(cli);
  const kinds = (pages) => pages.flatMap(({ findings }) => findings.map(({ kind }) => kind));
  assert.deepEqual(kinds(await pagesOf(mcp, "health", { includeInactive: true, limit: 1 })), ["daemon", "latest-run"]);
  const scan = { includeStatuses: ["stopped", "active"], maxFindings: 1 };
  assert.deepEqual(kinds(await pagesOf(mcp, "health_scan", { ...scan, daemon: false })), ["latest-run"]);
  assert.deepEqual(kinds(await pagesOf(mcp, "health_scan", { ...scan, latestRun: false })), ["daemon"]);
  const { recentRuns: [{ run, failure }] } = await mcp.call("diagnose", { idOrName: "sick" });
  assert.deepEqual([run.status, failure.classification], ["failed", "rate_limit"]);
});

Deno.test("a cron schedule is in its creator's zone unless it names one", async () => {
  await using cli = new Cli();
  await using mcp = await mcpOverStdio(cli, { ...MUTATIONS, TZ: "Asia/Tokyo" });
  const cron = { type: "cron", expression: "0 9 * * *" };
  const created = [
    await mcp.call("create_command", { name: "a", schedule: cron, command: "true" }),
    await mcp.call("create_workflow", { name: "b", schedule: cron, workflow: { steps: [step("a")] } }),
    await mcp.call("create_command", { name: "c", schedule: { ...cron, timezone: "UTC" }, command: "true" }),
  ];
  assert.deepEqual(created.map(({ loop }) => loop.schedule.timezone), ["Asia/Tokyo", "Asia/Tokyo", "UTC"]);
  assert.match((await mcp.call("schedule_preview", { schedule: cron })).slots[0], /T00:00:00/);
});
