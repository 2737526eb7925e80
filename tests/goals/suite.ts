import assert from "node:assert/strict";
import { at, HOUR } from "../support/fake_clock.ts";
import { FakeWorker } from "../support/fake_worker.ts";
import type { Scenario, ScenarioTest } from "../support/scenario.ts";
import { runnerOf } from "../workflows/control.ts";
import { intercepted, LOSER } from "../workflows/durability.ts";
import { FAILS, step } from "../workflows/flow.ts";
import { audit, node } from "./model.ts";

const AGENT = { type: "agent", provider: "claude", prompt: "Work." };
const CHECKED = { objective: "Green tests", check: "make test" };

const used = (tokens: number) => ({ total: { inputTokens: tokens, outputTokens: 0 } });
const answers = (answer, tokens = 10) => ({ answer, agent: used(tokens) });
const says = (finalText: string, tokens = 100, more = {}) => ({ agent: { finalText, ...used(tokens), ...more } });

function pursue(s: Scenario, goal, fields = {}) {
  return s.create({ schedule: { type: "once", at: at(0) }, target: AGENT, goal, ...fields });
}

/** Claims the one task that is ready, checks what it is, ends it with `result` and returns it. */
async function next(s: Scenario, expected: string, result = {}) {
  const [task, ...others] = await s.worker.claim();
  assert.deepEqual(others, []);
  const { phase, command, type } = task.target;
  assert.equal(phase ?? command ?? `${type} ${task.variables.LOOPS_GOAL_NODE_KEY}`, expected);
  assert.equal(await s.worker.finish(task, result), "accepted");
  return task;
}

const goalOf = async (s: Scenario, id = "job") => (await s.app.getGoal({ id })).goal;

async function assertEnded(s: Scenario, status: string, history: string[]): Promise<void> {
  assert.equal((await goalOf(s)).status, status);
  await s.assertHistory(history);
  assert.deepEqual(await s.worker.claim(), []);
}

function modelTests(test: ScenarioTest): void {
  test("a goal plans, runs ready nodes by priority, and is audited on their reports", async (s) => {
    await pursue(s, { objective: "Ship" });
    await next(s, "plan", answers({ nodes: [node("last", ["low", "high"]), node("low"), node("high", [], 5)] }));
    assert.match((await next(s, "agent high", says("did high"))).promptSuffix, /Ship[^]*Do high/);
    await next(s, "agent low", says("did low"));
    await next(s, "agent last", says("did last"));
    assert.match((await next(s, "validate", answers(audit()))).target.prompt, /did last[^]*did low[^]*did high/);
    await assertEnded(s, "complete", ["0 succeeded"]);
    const { goalId, tokensUsed, turn, loopRunId } = await goalOf(s);
    assert.deepEqual([tokensUsed, turn, loopRunId], [320, 2, (await s.runs())[0].id]);
    const { goalRuns } = await s.app.listGoalRuns({ goalId });
    assert.deepEqual(goalRuns.map(({ turn, phase }) => `${turn} ${phase}`), [
      "0 plan",
      "1 execute",
      "1 execute",
      "2 execute",
      "2 validate",
    ]);
    assert.deepEqual(await s.app.listGoalRuns({ runId: goalRuns[1].runId }), { goalRuns });
    const { history } = await s.app.pruneHistory({ keepPerLoop: 0 });
    assert.partialDeepStrictEqual(history, { loopRuns: 1, workflowRuns: 0, goalRuns: 1 });
  });

  test("a failed audit plans the remaining work, until three find the same", async (s) => {
    await pursue(s, { objective: "Ship" });
    for (const key of ["a", "a#1", "a#2"]) {
      const { prompt } = (await next(s, "plan", answers({ nodes: [node("a")] }))).target;
      assert.equal(prompt.includes("no changelog"), key !== "a");
      await next(s, `agent ${key}`, says("done"));
      await next(s, "validate", answers(audit("no changelog")));
    }
    await assertEnded(s, "blocked", ["0 failed"]);
  });

  test("an audit without a review does not complete a goal, and turns are finite", async (s) => {
    await pursue(s, { objective: "Ship", maxTurns: 1 });
    await next(s, "plan", answers({ nodes: [node("a")] }));
    await next(s, "agent a", says("done"));
    await next(s, "validate", answers({ ...audit(), adversarialReview: " " }));
    await assertEnded(s, "usageLimited", ["0 failed"]);
  });

  test("a plan that cannot be followed blocks the goal before any work", async (s) => {
    const plans = [[], [node("a", ["b"]), node("b", ["a"])], [node("a"), node("a")], [node("a", ["gone"])]];
    for (const [index, nodes] of plans.entries()) {
      await pursue(s, { objective: "Ship" }, { name: `job${index}` });
      await next(s, "plan", answers({ nodes }));
      assert.equal((await goalOf(s, `job${index}`)).status, "blocked");
    }
  });

  test("with autoExecute off the run ends at its plan", async (s) => {
    await pursue(s, { objective: "Ship", autoExecute: "off" });
    await next(s, "plan", answers({ nodes: [node("a")] }));
    await assertEnded(s, "paused", ["0 succeeded"]);
  });

  test("the agents' tokens count toward the budget, which caps each try and is not spent again", async (s) => {
    await pursue(s, { objective: "Ship", tokenBudget: 500 }, { maxAttempts: 3 });
    await next(s, "plan", answers({ nodes: [node("a"), node("b"), node("c")] }, 50));
    assert.equal((await next(s, "agent a", says("done", 300))).cap.tokens, 450);
    assert.equal((await next(s, "agent b", says("done", 150))).cap.tokens, 150);
    await assertEnded(s, "budgetLimited", ["0 failed"]);
  });

  test("a plan, its charge and the first try are lost together", async (s) => {
    await pursue(s, { objective: "Ship" });
    const [task] = await s.worker.claim();
    const losing = intercepted(s.store, async (decisions, commit) => {
      assert.deepEqual(await commit(decisions.map((decision) => [...decision, LOSER])), [false]);
      return [true];
    });
    const plan = answers({ nodes: [node("a")] });
    await new FakeWorker(s.over(losing)).finish(task, plan);
    assert.deepEqual([(await s.app.listPlanNodes({ id: "job" })).nodes, (await goalOf(s)).tokensUsed], [[], 0]);
    assert.deepEqual(await s.store.get("charges", [task.runId]), []);
    for (const _ of ["once", "repeated"]) await s.worker.finish(task, plan);
    assert.equal((await goalOf(s)).tokensUsed, 10);
    await next(s, "agent a", says("done"));
  });
}

function checkTests(test: ScenarioTest): void {
  test("a check is the judge, calls no model, and its output goes back to the agent", async (s) => {
    await pursue(s, CHECKED);
    await next(s, "agent goal", says("done"));
    await next(s, "make test", { ...FAILS, tail: "2 tests fail" });
    assert.match((await next(s, "agent goal", says("done"))).promptSuffix, /Green tests[^]*2 tests fail/);
    await next(s, "make test", { tail: "all pass" });
    await assertEnded(s, "complete", ["0 succeeded"]);
    assert.deepEqual((await goalOf(s)).evidence, ["The check passed:\nall pass"]);
  });

  test("a check that never passes ends the goal after ten turns", async (s) => {
    await pursue(s, CHECKED);
    for (let turn = 0; turn < 10; turn++) {
      await next(s, "agent goal", says("done"));
      await next(s, "make test", FAILS);
    }
    await assertEnded(s, "usageLimited", ["0 failed"]);
  });

  test("the try that spends the budget is still checked", async (s) => {
    await pursue(s, { ...CHECKED, tokenBudget: 100 });
    await next(s, "agent goal", says("done", 100));
    await next(s, "make test");
    await assertEnded(s, "complete", ["0 succeeded"]);
  });

  test("only the same failure three times running blocks a goal, and a refusal does at once", async (s) => {
    await pursue(s, CHECKED);
    const fails = (kind: string) => says("", 1, { failure: { class: kind, message: "no" } });
    for (const _ of [1, 2]) await next(s, "agent goal", fails("api_error"));
    await next(s, "agent goal", says("done"));
    await next(s, "make test", FAILS);
    for (const _ of [1, 2, 3]) await next(s, "agent goal", fails("api_error"));
    await assertEnded(s, "blocked", ["0 failed"]);
    await pursue(s, CHECKED, { name: "refused", maxAttempts: 2 });
    await next(s, "agent goal", fails("refused"));
    assert.deepEqual(await s.claimAt(HOUR), []);
  });

  test("a cancelled goal starts nothing more", async (s) => {
    await pursue(s, CHECKED);
    const [task] = await s.worker.claim();
    await s.app.cancelRuns({ id: "job" });
    await s.worker.finish(task, { ending: "aborted" });
    await assertEnded(s, "cancelled", ["0 cancelled"]);
  });
}

function nestingTests(test: ScenarioTest): void {
  const command = (command: string, ...args: string[]) => ({ target: { type: "command", command, args } });

  test("a workflow's goal runs the whole of it in each try, and is audited on its steps' output", async (s) => {
    const steps = [step("a", "", command("first")), step("b", "", command("second"))];
    const { workflow } = await s.app.createWorkflow({ name: "flow", goal: { objective: "Ship" }, steps });
    const target = { type: "workflow", workflowId: "flow" };
    await assert.rejects(pursue(s, CHECKED, { target }), /when its workflow has one/);
    await pursue(s, undefined, { target });
    await next(s, "plan", answers({ nodes: [node("x"), node("y")] }));
    for (const key of ["x", "y"]) {
      assert.equal((await next(s, "first", { tail: `built ${key}` })).variables.LOOPS_GOAL_NODE_KEY, key);
      await next(s, "second");
    }
    assert.match((await next(s, "validate", answers(audit()))).target.prompt, /built x[^]*built y/);
    await assertEnded(s, "complete", ["0 succeeded"]);
    const { goalId } = await goalOf(s, "flow");
    const { workflowRuns } = await s.app.listWorkflowRuns({ loopRunId: goalId });
    const origins = workflowRuns.map(({ goalRunId, definitionHash }) => [goalRunId, definitionHash]);
    assert.deepEqual(origins, Array(2).fill([goalId, workflow.definitionHash]));
  });

  test("a step's goal gives the outputs of its last try, and can block", async (s) => {
    const steps = [
      step("a", "", { ...command("try"), goal: CHECKED }),
      step("b", "a", { ...command("use", "${{ steps.a.outputs.n }}"), goal: CHECKED, blockedExitCodes: [12] }),
      step("c", "b"),
    ];
    await s.app.createWorkflow({ name: "flow", steps });
    await s.app.runWorkflow({ id: "flow", mode: "schedule" });
    for (const [n, verdict] of [["1", FAILS], ["2", {}]]) {
      await next(s, "try", { outputs: { n } });
      await next(s, "make test", verdict);
    }
    assert.deepEqual((await next(s, "use", { exitCode: 12 })).target.args, ["2"]);
    const { steps: ran } = await s.app.listWorkflowSteps({ id: "flow" });
    assert.deepEqual(ran.map(({ status }) => status), ["succeeded", "skipped", "skipped"]);
    assert.deepEqual(ran[0].outputs, { n: "2" });
    assert.equal((await goalOf(s, ran[0].id)).workflowStepId, "a");
  });

  test("a step's check runs on the runner that did its work", async (s) => {
    const [home, one, two] = [runnerOf(s, "home"), runnerOf(s, "one", ["gpu"]), runnerOf(s, "two", ["gpu"])];
    await s.app.createWorkflow({ name: "flow", steps: [step("a", "", { goal: CHECKED, runsOn: "gpu" })] });
    await s.app.runWorkflow({ id: "flow", mode: "schedule" });
    assert.deepEqual(await home.claim(), []);
    await one.finish((await one.claim())[0]);
    assert.deepEqual(await two.claim(), []);
    assert.equal((await one.claim())[0].target.command, "make test");
  });
}

/** The policy of goals. */
export function goalTests(test: ScenarioTest): void {
  for (const group of [modelTests, checkTests, nestingTests]) group(test);
}
