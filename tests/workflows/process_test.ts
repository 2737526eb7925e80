import assert from "node:assert/strict";
import { eventually } from "../support/cli.ts";
import { isAlive, Machine } from "../support/machine.ts";
import { createFlow, sh } from "./files.ts";
import { approval } from "./flow.ts";

const HANGS_ONCE = "echo b >> ran; [ -e again ] || { touch again; echo $$ >> pids; exec sleep 600; }";

function untilState(machine: Machine, expected: string) {
  return eventually(`the state ${expected}`, async () => {
    const app = await machine.app();
    if ((await app.listWorkflowRuns({})).workflowRuns.length === 0) return false;
    const { workflowRun } = await app.getWorkflowRun({ id: "flow" });
    const { steps } = await app.listWorkflowSteps({ id: workflowRun.id });
    return `${workflowRun.status}: ${steps.map(({ status }) => status).join(" ")}` === expected;
  });
}

async function killDaemon(pid: number): Promise<void> {
  Deno.kill(pid, "SIGKILL");
  await eventually("the daemon to die", () => !isAlive(pid));
}

Deno.test("outputs and inputs stay data, and each step's log can be read", async () => {
  await using machine = new Machine();
  const hostile = "$(touch owned); `touch owned`";
  await createFlow(machine, [
    sh("a", "", `printf 'v=%s\\nnotes<<END\\none\\ntwo\\nEND\\n' "$IN" >> "$LOOPS_OUTPUT"`, {
      env: { IN: "${{ input.in }}" },
    }),
    sh("b", "a", 'echo "$V"; echo "$N" >&2; exit 3', {
      env: { V: "${{ steps.a.outputs.v }}", N: "${{ steps.a.outputs.notes }}" },
    }),
    sh("c", "b", "true"),
  ]);
  const run = await machine.run(["--json", "workflows", "run", "flow", "--input", `in=${hostile}`, "--show-output"]);
  const { result, workflowRun, steps } = JSON.parse(run.stdout);
  assert.deepEqual([run.code, result.status, result.exitCode, steps[1].stderr], [1, "failed", 3, "one\ntwo\n"]);
  const summary = JSON.parse(result.stdout);
  assert.deepEqual([summary.workflowRun.id, result.stderr], [workflowRun.id, ""]);
  assert.deepEqual(summary.steps.map((step) => [step.stepId, step.status, step.stderrBytes, step.stderrExcerpt]), [
    ["a", "succeeded", 0, ""],
    ["b", "failed", 8, "one\ntwo\n"],
    ["c", "skipped", 0, undefined],
  ]);
  assert.equal(await machine.text(["logs", workflowRun.id, "--step", "b"]), `${hostile}\n`);
  assert.equal(await machine.text(["logs", "flow"]), `${hostile}\n`);
  assert.match((await machine.run(["logs", "flow", "--step", "c"])).stderr, /has not run: it is skipped/);
  assert.match(
    await machine.text(["workflows", "inspect", "flow"]),
    /○ +a +succeeded +\+\d.*━.*\n● +b +failed.*code 3\n● +c +skipped/,
  );
  assert.equal((await machine.json(["workflows", "events", "flow"])).at(-1).eventType, "failed");
  assert.deepEqual((await machine.json(["workflows", "runs", "flow"])).map(({ id }) => id), [workflowRun.id]);
});

Deno.test("after kill -9 of the daemon, a scheduled workflow goes on from the step that was running", async () => {
  await using machine = new Machine();
  await createFlow(machine, [
    sh("a", "", 'echo a >> ran; echo v=kept >> "$LOOPS_OUTPUT"'),
    sh("b", "a", HANGS_ONCE),
    sh("c", "b", 'echo "c $V" >> ran', { env: { V: "${{ steps.a.outputs.v }}" } }),
  ]);
  const flags = ["--workflow", "flow", "--at", "now", "--attempts", "2", "--retry-delay", "10ms"];
  await machine.text(["create", "workflow", "job", ...flags]);
  const daemon = await machine.startDaemon();
  const [orphan] = await machine.untilPids(1);
  await killDaemon(daemon);
  await machine.startDaemon();
  await machine.untilRun("job", "succeeded");
  assert.deepEqual(machine.lines("ran"), ["a", "b", "b", "c kept"]);
  assert.ok(!isAlive(orphan));
});

Deno.test("an approval survives kill -9 of the process that ran its workflow, and of the daemon", async () => {
  await using machine = new Machine();
  await createFlow(machine, [sh("a", "", "echo a >> ran"), approval("ok", "a"), sh("b", "ok", "echo b >> ran")]);
  const running = machine.spawn(["workflows", "run", "flow"]);
  await untilState(machine, "running: succeeded waiting pending");
  running.kill("SIGKILL");
  await running.output();
  await killDaemon(await machine.startDaemon());
  assert.match((await machine.run(["workflows", "approve", "flow", "ok"])).stderr, /No daemon is running/);
  await machine.startDaemon();
  await machine.text(["logs", "flow", "--step", "b", "-f"]);
  await untilState(machine, "succeeded: succeeded succeeded succeeded");
  assert.deepEqual(machine.lines("ran"), ["a", "b"]);
});

Deno.test("cancel ends a step's processes, and recover carries the run on", async () => {
  await using machine = new Machine();
  await createFlow(machine, [sh("a", "", "echo a >> ran"), sh("b", "a", HANGS_ONCE)]);
  const running = machine.run(["workflows", "run", "flow"]);
  const [pid] = await machine.untilPids(1);
  assert.equal((await machine.json(["workflows", "cancel", "flow", "--reason", "stuck"])).status, "cancelled");
  assert.match((await running).stderr, /cancelled after .*: Cancelled: stuck/);
  assert.ok(!isAlive(pid));
  const { recoveredSteps, workflowRun } = await machine.json(["workflows", "recover", "flow", "--now"]);
  assert.deepEqual([recoveredSteps, workflowRun.status, machine.lines("ran")], [["b"], "succeeded", ["a", "b", "b"]]);
  assert.equal((await machine.json(["workflows", "archive", "flow"])).status, "archived");
  assert.equal((await machine.json(["workflows", "list", "--all"])).length, 1);
});

Deno.test("with no daemon, an approval is asked for and runs out of time", async () => {
  await using machine = new Machine();
  await createFlow(machine, [approval("ok", "", { timeoutMs: 1500 })]);
  const { code, stderr } = await machine.run(["workflows", "run", "flow"]);
  assert.equal(code, 1);
  assert.match(stderr, /^==> ok[^]*timed_out.*Nobody approved it in time/);
});

Deno.test("a workflow loop's run shows a summary of its steps as its stdout", async () => {
  await using machine = new Machine();
  await createFlow(machine, [sh("long", "", "seq 9999"), { ...sh("gate", "", "exit 12"), blockedExitCodes: [12] }]);
  await machine.text(["create", "workflow", "job", "--workflow", "flow", "--every", "1d"]);
  const run = await machine.json(["run-now", "job", "--show-output"]);
  const { workflowRun, steps: [long, gate] } = JSON.parse(run.stdout);
  assert.deepEqual([workflowRun.loopRunId, long.blocked, gate.blocked, gate.exitCode], [run.id, false, true, 12]);
  assert.match(long.stdoutExcerpt, /^1\n.{2046}\n\[truncated\]\n.{2043}9999\n$/s);
  assert.equal((await machine.json(["runs", "job", "--show-output"]))[0].stdout, run.stdout);
});
