import assert from "node:assert/strict";
import { at, DAY, HOUR, MINUTE, START_MS } from "../support/fake_clock.ts";
import type { ScenarioTest } from "../support/scenario.ts";
import { createAgent, failed, HOURLY, PRICE, spent, standing, tokens, usd } from "./support.ts";

const CUT_OFF = { agent: { failure: { class: "incomplete", message: "Stopped before the end" } } };

export function chargeCases(test: ScenarioTest): void {
  test("a killed run is charged what its stream showed, or else its reservation", async (s) => {
    await createAgent(s, { budgets: [usd(10)], runCap: { usd: 2, tokens: 5000 } });
    const [shown] = await s.claimAt(MINUTE);
    await s.worker.report(shown, { usage: { inputTokens: 70, outputTokens: 5, costUsd: 0.25 } });
    await s.worker.finish(shown, { ending: "timed_out", ...CUT_OFF });
    const [silent] = await s.claimAt(2 * MINUTE);
    await s.app.cancelRuns({ id: silent.runId });
    await s.worker.finish(silent, { ending: "aborted", ...CUT_OFF });
    assert.deepEqual((await s.runs()).map(({ status, usage, usageEstimated }) => [status, usage, usageEstimated]), [
      ["timed_out", { inputTokens: 70, outputTokens: 5, costUsd: 0.25 }, true],
      ["cancelled", { inputTokens: 5000, outputTokens: 0, costUsd: 2 }, true],
    ]);
    assert.deepEqual(await standing(s, "job"), [2.25, 0]);
  });

  test("an abandoned run is charged once, whether its worker died or its lease ran out", async (s) => {
    await createAgent(s, { schedule: HOURLY, budgets: [usd(10)], runCap: { usd: 2 }, target: { price: PRICE } });
    const [first] = await s.claimAt(HOUR);
    await s.worker.report(first, { usage: { inputTokens: 100_000, outputTokens: 10_000 } });
    await s.app.abandonWorker({ workerId: s.worker.id });
    assert.deepEqual(await standing(s, "job"), [0.3, 0]);
    const [second] = await s.claimAt(2 * HOUR);
    s.clock.set(2 * HOUR + 50 * MINUTE);
    assert.equal((await s.app.recoverLeases({})).abandoned.length, 1);
    assert.deepEqual(await standing(s, "job"), [2.3, 0]);
    assert.equal((await s.app.getUsage({})).total.estimatedRuns, 2);
    for (const _repeat of [1, 2]) {
      assert.equal(await s.worker.finish(second, spent(1)), "run_not_running");
      assert.deepEqual(await standing(s, "job"), [1.3, 0]);
    }
    const { total } = await s.app.getUsage({});
    assert.deepEqual([total.runs, total.estimatedRuns, total.costUsd], [2, 1, 1.3]);
  });

  test("a late result raises a charge too, in the window that it was made in", async (s) => {
    await createAgent(s, { schedule: HOURLY });
    const lose = async (ms) => {
      const [task] = await s.claimAt(ms);
      await s.app.abandonWorker({ workerId: s.worker.id });
      return task;
    };
    const [yesterday, today, cancelled] = [await lose(HOUR), await lose(DAY), (await s.claimAt(DAY + HOUR))[0]];
    await s.app.cancelRuns({ id: cancelled.runId });
    await s.app.abandonWorker({ workerId: s.worker.id });
    await s.app.setBudget({ budgets: [usd(5), usd(50, "week")] });
    await s.worker.finish(yesterday, spent(7));
    await s.worker.finish(today, spent(4));
    const result = { ending: "aborted", durationMs: 5, agoMs: 0, ...CUT_OFF };
    await s.worker.report(cancelled, { result, usage: spent(1).agent.total });
    assert.deepEqual((await s.app.getBudget({})).budgets.map(({ spent }) => spent), [5, 12]);
    assert.deepEqual(await s.claimAt(DAY + 2 * HOUR), []);
  });

  test("tokens without a cost use up a money budget, unless the price says that they are free", async (s) => {
    const target = { provider: "opencode", model: "own/model" };
    await createAgent(s, { budgets: [usd(5)], runCap: { usd: 2 }, target });
    await s.runAt(MINUTE, spent(0));
    assert.deepEqual([await standing(s, "job"), (await s.runs())[0].usageEstimated], [[2, 0], true]);
    await s.app.updateLoop({ id: "job", target: { price: { inputUsdPerMillion: 0, outputUsdPerMillion: 0 } } });
    await s.runAt(2 * MINUTE, spent(0));
    const [killed] = await s.claimAt(3 * MINUTE);
    await s.worker.report(killed, { usage: spent(0).agent.total });
    await s.worker.finish(killed, { ending: "timed_out", ...CUT_OFF });
    assert.deepEqual(await standing(s, "job"), [2, 0]);
  });

  test("a run that never reached its agent costs nothing, and a repeated result costs once", async (s) => {
    await createAgent(s, { budgets: [usd(10)], when: "false" });
    await s.runAt(MINUTE, { inCondition: true, exitCode: 1 });
    await s.runAt(2 * MINUTE, { ending: "not_started", error: "No such program", agent: {} });
    assert.deepEqual(await standing(s, "job"), [0, 0]);
    const task = await s.runAt(3 * MINUTE, spent(1));
    assert.equal(await s.worker.finish(task, spent(1)), "accepted");
    assert.deepEqual(await standing(s, "job"), [1, 0]);
  });

  test("a money budget needs a price where the provider reports no cost", async (s) => {
    const codex = { target: { provider: "codex" } };
    await assert.rejects(createAgent(s, { ...codex, budgets: [usd(1)] }), /codex reports no cost/);
    await assert.rejects(s.create({ budgets: [usd(1)] }), /runs no agent/);
    await createAgent(s, codex);
    await assert.rejects(s.app.updateLoop({ id: "job", runCap: { usd: 1 } }), /codex reports no cost/);
    await assert.rejects(s.app.setBudget({ budgets: [usd(1)] }), /Cannot hold "job"/);
    await s.app.pauseLoop({ id: "job" });
    await s.app.setBudget({ budgets: [usd(1)] });
    await assert.rejects(createAgent(s, { ...codex, name: "other" }), /codex reports no cost/);
    await s.app.resumeLoop({ id: "job" });
    assert.deepEqual(await s.claimAt(MINUTE), []);
    const { notes } = await s.app.updateLoop({ id: "job", target: { price: PRICE } });
    assert.match(notes.at(-1), /only gates starts/);
    await s.runAt(2 * MINUTE, spent(undefined, 100_000, 10_000));
    assert.deepEqual(await standing(s), [0.3, 0]);
    await s.assertHistory(["1 budget", "2 succeeded"]);
  });

  test("usage is summed by day, loop and provider, and outlives the loop", async (s) => {
    await createAgent(s);
    await s.runAt(MINUTE, spent(0.1, 3e9));
    await s.runAt(2 * MINUTE, spent(0.2, 3e9));
    const [task] = await s.claimAt(DAY);
    await assert.rejects(s.app.deleteLoop({ id: "job" }), { code: "LOOP_BUSY" });
    await s.worker.finish(task, spent(1));
    await s.app.deleteLoop({ id: "job" });
    const { usage, total } = await s.app.getUsage({});
    assert.deepEqual(
      usage.map(({ day, loopName, runs, inputTokens, costUsd }) => [day, loopName, runs, inputTokens, costUsd]),
      [
        ["2030-01-08", "job", 1, 100, 1],
        ["2030-01-07", "job", 2, 6e9, 0.3],
      ],
    );
    assert.deepEqual([total.costUsd, (await s.app.getUsage({ days: 1 })).total.costUsd], [1.3, 1]);
  });

  test("the agents of a workflow and of a goal count toward their loop's budget", async (s) => {
    const step = (id) => ({ id, target: { type: "agent", provider: "claude", prompt: "Do it" } });
    await s.app.createWorkflow({ name: "flow", steps: [step("a"), step("b")] });
    const target = { type: "workflow", workflowId: "flow" };
    await s.create({ schedule: HOURLY, target, budgets: [usd(5)] });
    await s.runAt(HOUR, spent(3));
    assert.deepEqual((await s.runAt(HOUR + MINUTE, spent(2))).cap, { usd: 2 });
    assert.deepEqual((await s.runs()).map(({ status, usage }) => [status, usage.costUsd]), [["succeeded", 5]]);
    for (let hour = 2; hour <= 8; hour++) assert.deepEqual(await s.claimAt(hour * HOUR), []);
    assert.deepEqual(new Set((await s.runs()).slice(1).map(({ reason }) => reason)), new Set(["budget"]));
    assert.equal((await s.loop()).failuresInRow, 0);

    const goal = { objective: "Pass", check: "false" };
    await createAgent(s, {
      name: "goal",
      schedule: { type: "once", at: at(8.5 * HOUR) },
      goal,
      budgets: [tokens(120)],
    });
    await s.runAt(8.5 * HOUR, spent(1));
    await s.runAt(8.5 * HOUR, { exitCode: 1 });
    assert.deepEqual(await s.worker.claim(), []);
    await s.assertHistory(["510 budget"], "goal");
  });
}

export function failureCases(test: ScenarioTest): void {
  for (const [kind, attempts] of [["refused", 1], ["cap_reached", 1], ["api_error", 2]]) {
    test(`a failure of class ${kind} at exit 0 gets ${attempts} of 2 attempts`, async (s) => {
      await createAgent(s, { schedule: HOURLY, maxAttempts: 2 });
      await s.runAt(HOUR, failed(kind));
      const runs = await s.runs();
      assert.deepEqual([runs[0].status, runs[0].failureClass, runs.length], ["failed", kind, attempts]);
    });
  }

  test("a workflow that its budget cuts short fails, but does not open the breaker", async (s) => {
    const steps = [
      { id: "prepare", target: { type: "command", command: "true" } },
      { id: "work", dependsOn: ["prepare"], target: { type: "agent", provider: "claude", prompt: "Do it" } },
    ];
    await s.app.createWorkflow({ name: "flow", steps });
    await s.create({ target: { type: "workflow", workflowId: "flow" }, budgets: [usd(0)], breaker: 1, maxAttempts: 2 });
    for (const minute of [1, 2]) {
      await s.runAt(minute * MINUTE);
      assert.deepEqual(await s.worker.claim(), []);
    }
    await s.assertHistory(["1 budget", "2 budget"]);
    assert.deepEqual([(await s.runs())[0].status, (await s.loop()).failuresInRow], ["failed", 0]);
  });

  test("an agent's breaker opens after five failures unless it is turned off", async (s) => {
    await createAgent(s);
    for (let minute = 1; minute <= 5; minute++) await s.runAt(minute * MINUTE, failed("auth"));
    assert.deepEqual(await s.claimAt(6 * MINUTE), []);
    assert.equal((await s.runs()).at(-1).reason, "breaker");
    await s.app.updateLoop({ id: "job", breaker: "off" });
    for (const minute of [7, 8]) await s.runAt(minute * MINUTE, failed("auth"));
  });

  test("a usage limit holds every loop of that account until its reset, and is no failure", async (s) => {
    await createAgent(s, { schedule: { type: "once", at: at(MINUTE) }, maxAttempts: 3, breaker: 1 });
    await createAgent(s, { name: "same", schedule: HOURLY });
    await createAgent(s, { name: "account", schedule: HOURLY, target: { account: { profile: "work" } } });
    await createAgent(s, { name: "provider", schedule: HOURLY, target: { provider: "codex" } });
    await s.runAt(MINUTE, failed("usage_limit", START_MS + 2 * HOUR));
    assert.deepEqual((await s.app.getBudget({})).holds, [{ account: "claude", until: at(2 * HOUR) }]);
    const names = async (ms) => {
      const tasks = await s.claimAt(ms);
      for (const task of tasks) await s.worker.finish(task, spent(1));
      return tasks.map(({ loopName }) => loopName).sort();
    };
    assert.deepEqual(await names(HOUR), ["account", "provider"]);
    assert.match((await s.app.explainLoop({ id: "same" })).reasons.join("\n"), /loops budget release/);
    assert.deepEqual(await names(2 * HOUR), ["account", "job", "provider", "same"]);
    await s.assertHistory(["1 quota", "120 succeeded"]);
    await s.assertHistory(["60 quota", "120 succeeded"], "same");
  });

  test("without a reset a hold doubles, until a success; it can be released", async (s) => {
    await createAgent(s);
    const holdAfter = async (minute, result = failed("usage_limit")) => {
      await s.runAt(minute * MINUTE, result);
      const [hold] = (await s.app.getBudget({})).holds;
      return hold && (Date.parse(hold.until) - s.clock.now()) / MINUTE;
    };
    assert.equal(await holdAfter(1), 15);
    assert.equal(await holdAfter(16, { ending: "timed_out", ...failed("usage_limit") }), 30);
    assert.equal((await s.loop()).failuresInRow, 0);
    assert.equal(await holdAfter(46, spent(1)), undefined);
    assert.equal(await holdAfter(47), 15);
    await assert.rejects(s.app.releaseHolds({ account: "codex" }), /not on hold/);
    await s.app.releaseHolds({ account: "claude" });
    await s.runAt(48 * MINUTE, spent(1));
  });

  test("a run that names no reset does not shorten the hold of one that did", async (s) => {
    for (const name of ["a", "b"]) await createAgent(s, { name });
    const [first, second] = await s.claimAt(MINUTE);
    await s.worker.finish(first, failed("usage_limit", START_MS + DAY));
    await s.worker.finish(second, failed("usage_limit"));
    assert.equal((await s.app.getBudget({})).holds[0].until, at(DAY));
  });
}
