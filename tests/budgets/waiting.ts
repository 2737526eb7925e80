import assert from "node:assert/strict";
import { at, DAY, HOUR, MINUTE, SECOND, START_MS } from "../support/fake_clock.ts";
import { every, type Scenario, type ScenarioTest } from "../support/scenario.ts";
import { createAgent, failed, spent, usd } from "./support.ts";

const once = (ms: number) => ({ type: "once", at: at(ms) });
const step = (id: string) => ({ id, target: { type: "agent", provider: "claude", prompt: id } });
const names = (tasks) => tasks.map(({ loopName }) => loopName);

/** A one-off for each name, due a second apart from the first minute on, and all seen by the worker. */
async function lineUp(s: Scenario, loops: Record<string, object>) {
  const entries = Object.entries(loops);
  for (const [index, [name, fields]] of entries.entries()) {
    await createAgent(s, { name, schedule: once(MINUTE + index * SECOND), ...fields });
  }
  const started = [];
  for (const index of entries.keys()) started.push(...await s.claimAt(MINUTE + index * SECOND));
  return started;
}

export function lineCases(test: ScenarioTest): void {
  test("waiting runs write nothing, and start in order as soon as the reservation is back", async (s) => {
    await s.app.setBudget({ budgets: [usd(50)] });
    let [task] = await lineUp(s, { a: {}, b: {}, c: {}, d: {}, e: {} });
    const version = async () => (await s.store.get("ledgers", ["tenant"]))[0].version;
    const before = await version();
    for (let second = 5; second < 50; second += 5) assert.deepEqual(await s.claimAt(MINUTE + second * SECOND), []);
    assert.equal(await version(), before);
    assert.deepEqual(await s.claimAt(HOUR), []);
    await s.app.cancelRuns({ id: "c" });
    for (const next of ["b", "d", "e"]) {
      await s.worker.finish(task, spent(1));
      const tasks = await s.worker.claim();
      assert.deepEqual(names(tasks), [next]);
      [task] = tasks;
    }
  });

  test("small runs do not pass a large one that came first, and all start once the budget is raised", async (s) => {
    await s.app.setBudget({ budgets: [usd(5)] });
    const small = { runCap: { usd: 1 } };
    const started = await lineUp(s, { a: small, large: { runCap: { usd: 5 } }, b: small, c: small });
    assert.deepEqual(names(started), ["a"]);
    await s.app.setBudget({ budgets: [usd(8)] });
    for (const _pass of [1, 2, 3]) started.push(...await s.worker.claim());
    assert.deepEqual(names(started), ["a", "large", "b", "c"]);
  });

  test("a new slot keeps the place of the one that it replaces", async (s) => {
    await s.app.setBudget({ budgets: [usd(5)] });
    await createAgent(s, { name: "holder", schedule: once(SECOND) });
    await createAgent(s, { name: "often", schedule: every(10 * SECOND) });
    await createAgent(s, { name: "later", schedule: once(15 * SECOND) });
    const [holder] = await s.claimAt(SECOND);
    for (const second of [10, 15, 20, 30]) assert.deepEqual(await s.claimAt(second * SECOND), []);
    await s.worker.finish(holder, spent(1));
    assert.deepEqual(names(await s.worker.claim()), ["often"]);
  });

  test("a run whose runner has gone does not hold up the line", async (s) => {
    await s.app.setBudget({ budgets: [usd(5)] });
    await createAgent(s, { name: "away", schedule: once(MINUTE - SECOND), runsOn: ["gpu"] });
    await createAgent(s, { name: "holder", schedule: once(SECOND) });
    const [holder] = await s.claimAt(SECOND);
    assert.deepEqual(await s.claimAt(MINUTE - SECOND, { labels: ["gpu"] }), []);
    assert.deepEqual(await lineUp(s, { behind: {} }), []);
    await s.worker.finish(holder, spent(1));
    assert.deepEqual(names(await s.claimAt(2 * MINUTE)), ["behind"]);
  });

  test("parallel steps cannot each spend all of their goal's tokens", async (s) => {
    const goal = { objective: "Both", check: "true", tokenBudget: 1000 };
    await s.app.createWorkflow({ name: "flow", maxParallel: 2, goal, steps: [step("a"), step("b")] });
    await s.create({ schedule: once(MINUTE), target: { type: "workflow", workflowId: "flow" } });
    const first = await s.claimAt(MINUTE);
    assert.deepEqual(first.map(({ cap }) => cap), [{ tokens: 1000 }]);
    await s.worker.finish(first[0], spent(1, 600, 0));
    assert.deepEqual((await s.worker.claim()).map(({ cap }) => cap), [{ tokens: 400 }]);
  });
}

export function wakingCases(test: ScenarioTest): void {
  test("a raised budget starts the one-offs that it lets through, and no other", async (s) => {
    await s.app.setBudget({ budgets: [usd(0)] });
    await lineUp(s, { shared: {}, own: { budgets: [usd(0)] }, moved: {} });
    await s.app.updateLoop({ id: "moved", schedule: once(DAY) });
    s.clock.set(HOUR);
    await s.app.setBudget({ budgets: [usd(5)] });
    assert.equal((await s.runAt(HOUR, spent(1))).loopName, "shared");
    await s.app.updateLoop({ id: "own", budgets: [usd(1)] });
    assert.equal((await s.runAt(HOUR, spent(1))).loopName, "own");
    assert.equal((await s.runs("own")).length, 2);
    assert.deepEqual(names(await s.claimAt(DAY)), ["moved"]);
  });

  test("a released hold starts the one-off and the step that waited for that account", async (s) => {
    await s.app.createWorkflow({ name: "flow", steps: [step("a")] });
    for (const task of await lineUp(s, { job: {}, other: { target: { provider: "codex" } } })) {
      await s.worker.finish(task, failed("usage_limit", START_MS + DAY));
    }
    await s.app.runWorkflow({ id: "flow", mode: "schedule" });
    assert.deepEqual(await s.claimAt(HOUR), []);
    await s.app.setBudget({ budgets: [] });
    assert.deepEqual(await s.worker.claim(), []);
    await s.app.releaseHolds({ account: "claude" });
    assert.deepEqual(names(await s.worker.claim()).sort(), ["flow", "job"]);
    await s.assertHistory(["1 quota", "60 running"]);
    assert.equal((await s.runs("other")).length, 1);
  });
}
