import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { makeRepository, standIn } from "../agents/support/job.ts";
import { event, shellTemplate } from "../routes/support.ts";
import { sharedDeployment } from "../server/deployment.ts";
import { eventually } from "../support/cli.ts";
import { Move, RUNNER } from "./support.ts";

const deployment = sharedDeployment();
const TRANSCRIPT = fileURLToPath(new URL("../fixtures/agents/claude-success.jsonl", import.meta.url));
const SECRET = "hunter2-is-the-secret";

async function prepare() {
  const tenant = await deployment().tenant();
  const move = new Move(deployment().database.migratorDsn, tenant.slug);
  const remote = { env: { ...tenant.env, LOOPS_DATA_DIR: undefined } };
  // A job notes where it ran: on which runner, or beside the embedded store.
  const note = (name: string) => `echo "${name} \${WHERE:-embedded}" >> ${move.dir}/ran`;
  const startRunner = async (id: string) => {
    const runner = deployment().start(["runner"], { ...await tenant.runnerEnv(id), WHERE: id });
    await runner.logged(/is online/);
  };
  return Object.assign(move, { tenant, remote, note, startRunner });
}

const step = (id: string, command: string) => ({ id, target: { type: "command", shell: true, command } });
const send = (move: Move, id: string, flags: string[], options?) =>
  move.json(["routes", "create", "generic", "--event-json", JSON.stringify(event(id)), ...flags], options);

/** Leaves work of every kind waiting: a workflow between two steps, queued runs, and routed events. */
async function leaveWork(move): Promise<void> {
  const steps = [{ id: "ask", target: { type: "approval" } }, step("after", move.note("step"))];
  Deno.writeTextFileSync(`${move.dir}/flow.json`, JSON.stringify({ name: "flow", steps }));
  await move.text(["workflows", "create", "flow.json"]);
  await move.embedded(async (app) => {
    await app.importTemplate(shellTemplate("note", { job: move.note("$EVENT") }));
    const { workflowRun } = await app.runWorkflow({ id: "flow", mode: "schedule" });
    await move.text(["tick"]);
    await app.decideApproval({ id: workflowRun.id, stepId: "ask", decision: "approve" });
  });
  await move.create("queued", move.note("queued"), "--every", "1d");
  await move.text(["run-now", "queued", "--schedule"]);
  await move.text(["routes", "save", "named", "--template", "note", "--max-active", "1"]);
  for (const id of ["admitted", "deferred"]) await send(move, id, ["--route", "named"]);
  for (const id of ["loose1", "loose2"]) await send(move, id, ["--template", "note", "--max-active", "1"]);
}

const WAITING = ["admitted", "deferred", "loose1", "loose2", "queued", "step"];

Deno.test("history, output and budgets arrive intact, and loops wait until activated, then run on their runner", async () => {
  await using move = await prepare();
  const { remote, tenant } = move;
  Object.assign(move.env, standIn(move.dir, "claude", `echo work > left.txt; cat '${TRANSCRIPT}'`));
  Deno.writeTextFileSync(`${move.dir}/job.env`, `TOKEN=${SECRET}\n`);
  const bytes = `printf 'a\\000\\377\\037"\\\\é\\n'; head -c 3000000 /dev/zero; echo oops >&2`;
  const flags = ["--every", "1d", "--env-file", "job.env", "--env", `API_KEY=${SECRET}`];
  await move.create('naïve "job" \\', bytes, ...flags);
  await move.text(["run-now", 'naïve "job" \\']);
  await move.create("goal", "true", "--every", "1d", "--goal", "Done", "--goal-check", move.note("check"));
  await move.text(["run-now", "goal"]);
  await move.text(["budget", "set", "20usd/day"]);
  const agent = ["--provider", "claude", "--prompt", "Do it", "--every", "1d", "--budget", "5usd/day"];
  await move.text(["create", "agent", "agent", ...agent, "--cwd", makeRepository(move.dir), "--worktree", "required"]);
  const paid = await move.json(["run-now", "agent"]);
  await move.text(["receipts", "write", "--file", "-"], { stdin: JSON.stringify({ run_id: paid.id }) });
  await move.create("paused", "true", "--every", "1d");
  await move.text(["pause", "paused"]);
  await move.text(["notify", "secret"]);
  await leaveWork(move);
  await move.create("often", move.note("often"), "--every", "1s");
  const views = (options?) =>
    Promise.all([
      ...[["runs", "agent"], ["runs", "goal"], ["usage"], ["budget"], ["budget", "agent"], ["receipts", "list"]]
        .map((args) => move.json(args, options)),
      move.json(["notify", "secret"], options),
      move.run(["logs", 'naïve "job" \\'], options).then(({ bytes }) => bytes.toBase64()),
    ]);
  const before = await views();
  assert.ok(before.at(-1).length > 4_000_000 && paid.usage.costUsd > 0);

  // It is there first, and would take whatever is not pinned.
  await move.startRunner("stranger");
  const proof = await move.moved("--apply");
  assert.match(proof.stderr, /runner laptop has no key yet/);
  for (const { source, destination } of Object.values(proof.entities)) assert.deepEqual(destination, source);
  assert.deepEqual(proof.references.destination, proof.references.source);
  assert.deepEqual(proof.provenance.destination, {
    workflowRuns: 3,
    workflowRunsMatchingDefinition: 3,
    goals: 1,
    stepsAndTurns: 4,
  });
  assert.deepEqual([proof.arrival.held, proof.arrival.heldItems, proof.arrival.pinnedLoops], [5, 5, 6]);
  const fileAt = (path: string) => proof.files.find((file) => file.path === path);
  const envHash = createHash("sha256").update(`TOKEN=${SECRET}\n`).digest("hex");
  assert.equal(fileAt(`${move.dir}/job.env`).hash, `sha256:${envHash}`);
  assert.equal(fileAt(paid.worktree.path).branch, paid.worktree.branch);
  const fence = Deno.readTextFileSync(`${move.dataDir}/transferred.json`);
  for (const secret of [SECRET, new URL(move.dsn).password]) {
    assert.ok(!(JSON.stringify(proof) + fence).includes(secret));
  }
  assert.deepEqual(await views(remote), before);

  await move.startRunner(RUNNER);
  await move.text(["create", "command", "probe", "--at", "+1d", "--cmd", "true", "--machine", RUNNER], remote);
  await move.text(["run-now", "probe"], remote);
  assert.deepEqual(move.lines("ran"), ["check embedded"]);

  await move.text(["activate"], remote);
  await send(move, "later", ["--route", "named"], remote);
  await move.text(["run-now", "goal"], remote);
  const expected = [...WAITING, "check", "later", "often"].sort().map((name) => `${name} ${RUNNER}`);
  await eventually("all to run", () => new Set(move.lines("ran")).size > expected.length);
  await move.text(["pause", "often"], remote);
  const ran = move.lines("ran").slice(1).filter((line) => line !== `often ${RUNNER}`);
  assert.deepEqual([...ran, `often ${RUNNER}`].sort(), expected);
  assert.equal((await tenant.app.getLoop({ id: "paused" })).loop.status, "paused");
  const { runs } = await tenant.app.listRuns({ loopId: "queued" });
  assert.deepEqual(runs.map((run) => [run.status, run.claimedBy]), [["succeeded", RUNNER]]);

  const again = await move.json(["run-now", "agent"], remote);
  const spent = await move.json(["usage"], remote);
  assert.equal(again.status, "succeeded");
  assert.ok(JSON.stringify(spent).includes(`"inputTokens":${2 * paid.usage.inputTokens}`), JSON.stringify(spent));
});

Deno.test("the fence stops every embedded writer, and a restore is the way back without the server", async () => {
  await using move = await prepare();
  await move.create("job", move.note("job"), "--every", "1s");
  const text = await move.text(move.args("--apply"), { env: move.adminEnv });
  assert.match(text, /^loops +1 +1 +sha256:.*1 loop and 0 items arrived held/ms);
  const message = new RegExp(`moved to tenant "${move.slug}" of .*127\\.0\\.0\\.1.*To go back, run .*--undo`);
  const writers = [["daemon", "run"], ["daemon", "start"], ["tick"], ["run-now", "job"], ["pause", "job"], ["list"]];
  for (const { code, stderr } of await Promise.all(writers.map((args) => move.run(args)))) {
    assert.deepEqual([code, message.test(stderr)], [78, true], stderr);
  }
  await assert.rejects(move.embedded(() => Promise.resolve()), { code: "STORE_TRANSFERRED", message });
  assert.deepEqual(move.lines("ran"), []);

  const { backup } = await move.moved();
  assert.equal((await move.run(["backup", "restore", backup.path, "--activate"])).code, 78);
  assert.equal((await move.json(["backup", "restore", backup.path])).held, 1);
  await move.text(["run-now", "job"]);
  assert.deepEqual(move.lines("ran"), ["job embedded"]);
});

Deno.test("going back suspends the tenant, and repeats nothing that the server did", async () => {
  await using move = await prepare();
  const { remote, tenant } = move;
  await leaveWork(move);
  await move.create("stays", move.note("stays"), "--every", "1d", "--machine", Deno.hostname());
  await move.text(["run-now", "stays", "--schedule"]);
  await move.create("slow", `until [ -e ${move.dir}/go ]; do sleep 0.1; done`, "--every", "1d");
  await move.moved("--apply");
  await move.text(["pause", "stays"], remote);
  await move.moved("--apply", "--activate");
  await move.startRunner(RUNNER);
  await eventually("the waiting work", () => move.lines("ran").length === WAITING.length);

  await move.text(["run-now", "slow", "--schedule"], remote);
  await eventually("its start", async () => (await tenant.app.listRuns({ loopId: "slow", status: "running" })).runs[0]);
  assert.match((await move.transfer("--undo", "--apply")).error.message, /is running on the server/);
  Deno.writeTextFileSync(`${move.dir}/go`, "");
  await eventually("its end", async () => (await tenant.app.listRuns({ status: "running" })).runs.length === 0);
  assert.equal((await move.moved("--undo")).dryRun, true);
  assert.equal((await move.run(["list"])).code, 78);
  await move.moved("--undo", "--apply");
  await assert.rejects(tenant.app.listLoops({}), /suspended/i);
  assert.equal((await move.json(["show", "stays"])).status, "paused");

  await move.text(["activate"]);
  await move.text(["tick"]);
  await move.text(["tick"]);
  assert.deepEqual(move.lines("ran").sort(), [...WAITING.map((name) => `${name} ${RUNNER}`), "stays embedded"].sort());
});

Deno.test("a pending alert is sent once, from its loop's machine, and one caught in flight not again", async () => {
  await using move = await prepare();
  for (const name of ["owed", "unsure"]) {
    const alert = `command:test -e ${move.dir}/up && ${move.note(name)}`;
    await move.create(name, "false", "--at", "now", "--notify", alert);
  }
  await move.run(["tick"]);
  move.sql(`UPDATE alert_deliveries SET due_at = 1, body = json_set(body, '$.dueAt', 1);
    UPDATE alert_deliveries SET body = json_set(body, '$.sending', json('{"token":"t","covers":[]}'))
    WHERE body ->> '$.alert.loopName' = 'unsure'`);
  Deno.writeTextFileSync(`${move.dir}/up`, "");
  await move.startRunner("stranger");
  const { arrival } = await move.moved("--apply");
  assert.deepEqual([arrival.pendingAlerts, arrival.unsureAlerts], [1, 1]);
  await move.startRunner(RUNNER);
  await eventually(
    "the alert",
    async () => (await move.json(["notify", "list", "--status", "delivered"], move.remote))[0],
  );
  await move.moved("--undo", "--apply");
  await move.text(["tick"]);
  assert.deepEqual(await move.json(["notify", "list", "--status", "pending"]), []);
  assert.deepEqual(move.lines("ran"), [`owed ${RUNNER}`]);
});
