import assert from "node:assert/strict";
import { MINUTE, SECOND } from "../support/fake_clock.ts";
import type { ScenarioTest } from "../support/scenario.ts";
import { FAILS, Flow, step } from "./flow.ts";

/** Which steps run, and in what order. */
export function orderTests(test: ScenarioTest): void {
  test("steps run one at a time, in declared order with dependencies first", async (s) => {
    const flow = await Flow.start(s, [step("test", "compile"), step("docs"), step("compile"), step("ship", "test")]);
    assert.deepEqual(flow.running, ["compile"]);
    await flow.drain();
    assert.deepEqual(flow.started, ["compile", "test", "docs", "ship"]);
    const pairs = flow.started.flatMap((id) => [`step_started ${id}`, `step_succeeded ${id}`]);
    assert.deepEqual(await flow.events(), ["created", ...pairs, "succeeded"]);
  });

  test("branches run side by side up to maxParallel, and a join waits for all", async (s) => {
    const steps = [step("a"), step("b", "a"), step("c", "a"), step("d", "a"), step("join", "b c d")];
    const flow = await Flow.start(s, steps, { maxParallel: 2 });
    assert.deepEqual((await flow.finish("a")).running, ["b", "c"]);
    assert.deepEqual((await flow.finish("c")).running, ["b", "d"]);
    assert.deepEqual((await flow.finish("d")).running, ["b"]);
    assert.deepEqual((await flow.finish("b")).running, ["join"]);
  });

  test("a failure lets running branches end, skips the rest, and runs the handlers", async (s) => {
    const flow = await Flow.start(s, [
      step("a"),
      step("b"),
      step("c", "b"),
      step("undo-a", "a", { when: "failure" }),
      step("undo-b", "b", { when: "failure" }),
      step("clean", "", { when: "always" }),
    ], { maxParallel: 4 });
    assert.deepEqual((await flow.finish("a", { exitCode: 9 })).running, ["b", "undo-a"]);
    await flow.drain();
    await flow.assertState(
      "failed: a failed, b succeeded, c skipped, undo-a succeeded, undo-b skipped, clean succeeded",
    );
    assert.equal(flow.started.at(-1), "clean");
    assert.equal((await flow.run()).error, 'Step "a": The process exited with code 9');
  });

  test("continueOnFailure lets dependants and handlers run, and the run succeed", async (s) => {
    const steps = [step("a", "", { continueOnFailure: true }), step("b", "a"), step("note", "a", { when: "failure" })];
    const flow = await (await Flow.start(s, steps)).drain({ a: FAILS });
    await flow.assertState("succeeded: a failed, b succeeded, note succeeded");
  });

  test("a blocked step skips its dependants, and the run succeeds; a step's name means nothing", async (s) => {
    const steps = [step("ask", "", { blockedExitCodes: [12] }), step("b", "ask"), step("c", "b"), step("gate")];
    const flow = await (await Flow.start(s, steps)).drain({ ask: { exitCode: 12 } });
    await flow.assertState("succeeded: ask skipped, b skipped, c skipped, gate succeeded");
    for (const { error } of (await flow.steps()).slice(0, 3)) assert.match(error, /^blocked:/);
    flow.id = (await s.app.runWorkflow({ id: "flow", mode: "schedule" })).workflowRun.id;
    await (await flow.claim()).drain({ gate: { exitCode: 12 } });
    assert.equal((await flow.run()).status, "failed");
  });

  test("a step is retried after its delay, also on exit 75, until its attempts are used", async (s) => {
    const flow = await Flow.start(s, [step("a", "", { attempts: 3, retryDelay: "10s" }), step("b", "a")]);
    await flow.finish("a", FAILS);
    s.clock.set(4 * SECOND);
    assert.deepEqual((await flow.claim()).running, []);
    s.clock.set(15 * SECOND);
    assert.equal((await flow.claim()).task("a").attempt, 2);
    await flow.finish("a", { exitCode: 75 });
    s.clock.set(MINUTE);
    await (await flow.claim()).finish("a", FAILS);
    const tries = ["step_started a", "step_retrying a", "step_started a", "step_retrying a", "step_started a"];
    assert.deepEqual(await flow.events(), ["created", ...tries, "step_failed a", "step_skipped b", "failed"]);
  });
}

/** What steps are given. */
export function valueTests(test: ScenarioTest): void {
  const echo = (...args: string[]) => ({ target: { type: "command", command: "echo", args } });

  test("inputs and outputs reach later steps as data", async (s) => {
    const flow = await Flow.start(
      s,
      [step("a"), step("b", "a"), step("c", "b", echo("${{ steps.a.outputs.v }}/${{input.who}}", "${{ other.tool }}"))],
      {},
      { input: { who: "$&" } },
    );
    await (await flow.finish("a", { outputs: { v: "${{ input.who }}" } })).finish("b");
    assert.deepEqual(flow.task("c").target.args, ["${{ input.who }}/$&", "${{ other.tool }}"]);
    await assert.rejects(s.app.runWorkflow({ id: "flow", mode: "schedule" }), /step "c" needs the input "who"/);
  });

  test("a step whose reference has no value does not start", async (s) => {
    const flow = await Flow.start(s, [step("a"), step("b", "a", echo("${{ steps.a.outputs.v }}"))]);
    assert.equal((await flow.finish("a")).task("b").fault, 'Step "a" has no output "v"');
  });

  test("a loop's directory and variables lie beneath each step's own", async (s) => {
    const target = { type: "command", command: "true", cwd: "sub", env: { B: "step" } };
    const flow = await Flow.schedule(s, [step("a", "", { target, timeoutMs: 7000 })], {
      target: { cwd: "/srv", env: { A: "loop", B: "loop" } },
    });
    const { cwd, env, timeoutMs } = flow.task("a").target;
    assert.deepEqual({ cwd, env, timeoutMs }, { cwd: "/srv/sub", env: { A: "loop", B: "step" }, timeoutMs: 7000 });
    await flow.drain();
    await s.assertHistory(["0 succeeded"]);
  });
}
