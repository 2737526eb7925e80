import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { globSync } from "node:fs";
import { openAutomationsRuntimeBinding } from "../adapters/sdk/sdk.ts";
import { TodosClient } from "../adapters/todos/client.ts";
import { sessionContract } from "../core/agents/rights.ts";
import { findTemplate } from "../core/templates/find.ts";
import { renderDefinition } from "../core/templates/render.ts";
import { ROOT } from "../packaging/sources.ts";
import { Cli } from "./support/cli.ts";
import { Todos } from "./support/todos.ts";

const OLD_NAME = /open[-_ ]?loops/i;
/** The roles, functions, tables and settings of PostgreSQL, which only the code for that database may name. */
const POSTGRES_OBJECT = /\bopen_loops(?=[_."])/g;
const POSTGRES_CODE = /^(?:migrations\/postgres|adapters\/store\/postgres|adapters\/admin)\//;

const J = (...parts) =>
  createHash("sha256").update(parts.map((p) => JSON.stringify(p)).join("\n")).digest("hex").slice(0, 16);

Deno.test("the old name is in no source but the legacy folder, the identities and PostgreSQL's objects", () => {
  const paths = globSync("{cli,core,adapters,packaging,migrations,openapi,examples}/**/*", { cwd: ROOT })
    .filter((path) => Deno.statSync(ROOT + path).isFile && !path.startsWith("adapters/legacy/"));
  const offenders = paths.filter((path) => {
    const text = Deno.readTextFileSync(ROOT + path);
    return OLD_NAME.test(path) || OLD_NAME.test(POSTGRES_CODE.test(path) ? text.replace(POSTGRES_OBJECT, "") : text);
  });
  assert.deepEqual(offenders, ["core/identities.ts"]);
});

Deno.test("SDK runtime owner: new bindings name the package, and a stored one keeps its owner", () => {
  assert.equal(openAutomationsRuntimeBinding().runtimeOwner, "@hasna/loops");
  assert.doesNotMatch(JSON.stringify(openAutomationsRuntimeBinding()), OLD_NAME);
  assert.equal(openAutomationsRuntimeBinding({ runtimeOwner: "open-loops" }).runtimeOwner, "open-loops");
});

Deno.test("fingerprints and the lifecycle actor keep their values, while all that people read says Loops", async () => {
  await using cli = new Cli();
  using todos = new Todos();
  const { id } = await cli.create("Backup", "exit 1", "--every", "1h");
  await cli.run(["run-now", id]);
  for (const area of ["health", "hygiene"]) await cli.text([area, "route-tasks"], { env: { PATH: todos.path } });
  const { tasks } = todos.state;
  assert.match(tasks[0].fingerprint, new RegExp(`^openloops:${id}:[0-9a-f]{16}$`));
  assert.deepEqual(tasks.slice(1).map(({ fingerprint }) => fingerprint), [
    "openloops:health-scan:daemon:not-running",
    `openloops:hygiene:names:${id}:${J("Backup", "machine-backup")}`,
  ]);
  for (const { fingerprint: _, ...task } of tasks) {
    assert.doesNotMatch(JSON.stringify(task), OLD_NAME);
    assert.ok(task.tags.includes("loops") && task.metadata.source.startsWith("loops."));
  }
  const client = new TodosClient(cli.dataDir, { PATH: todos.path });
  await client.clearWorkflowPointers(tasks[0].id, { invocation: "i", run: "r", manifest: "m" });
  assert.equal(todos.state.tasks[0].pointersClearedBy, "openloops:task-lifecycle");
  assert.deepEqual(todos.state.lists.map(({ slug }) => slug), ["loop-error-self-heal", "loops-hygiene"]);
});

Deno.test("hygiene list and cursor: an existing list is reused, and filing goes on from its cursor", async () => {
  await using cli = new Cli();
  using todos = new Todos({ lists: [{ id: "old", slug: "openloops-hygiene" }] });
  const [first, second] = [
    await cli.create("A", "true", "--every", "1h"),
    await cli.create("B", "true", "--every", "1h"),
  ];
  const key = `hygiene:${J(cli.dataDir, "openloops-hygiene", ["names", "duplicates", "scripts"], "1000", false, "")}`;
  const path = `${cli.dataDir}/route-cursors.json`;
  const lastFingerprint = `openloops:hygiene:names:${first.id}:${J("A", "machine-a")}`;
  Deno.writeTextFileSync(path, JSON.stringify({ [key]: { lastFingerprint }, other: { lastFingerprint: "kept" } }));
  await cli.text(["hygiene", "route-tasks", "--max-actions", "1"], { env: { PATH: todos.path } });
  const { lists, tasks: [task] } = todos.state;
  assert.deepEqual([lists.length, task.task_list_id, task.metadata.loop_id], [1, "old", second.id]);
  const cursors = JSON.parse(Deno.readTextFileSync(path));
  assert.deepEqual(Object.values(cursors).map((cursor) => cursor.lastFingerprint), [task.fingerprint, "kept"]);
});

Deno.test("generated schemas and branches say Loops, and a stored workflow keeps its old names", async () => {
  const values = { projectPath: "/repo", taskId: "t", provider: "claude", allowTools: "Read", safetyReason: "r" };
  const { steps } = await renderDefinition(await findTemplate(undefined, "task-lifecycle"), values);
  const { target } = steps.find(({ id }) => id === "worker");
  assert.match(target.worktree.branch, /^loops\/repo\/t-[0-9a-f]{8}$/);
  assert.equal(sessionContract(target).schema, "loops.agent_session_contract.v1");
  await using cli = new Cli();
  const command = "echo openloops.routing_remediation_preflight.v1 .openloops/evidence";
  const stdin = JSON.stringify({
    name: "old",
    steps: [{ id: "s", target: { type: "command", shell: true, command } }],
  });
  await cli.text(["workflows", "create", "-"], { stdin });
  assert.ok((await cli.text(["workflows", "run", "old"])).includes(command.slice(5)));
});
