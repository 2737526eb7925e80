import assert from "node:assert/strict";
import { runPass } from "../../core/work/pass.ts";
import { at, DAY, HOUR, MINUTE, SECOND } from "../support/fake_clock.ts";
import { FULL } from "../support/fake_worker.ts";
import { every, type Scenario, type ScenarioTest } from "../support/scenario.ts";

export const HOOK = "https://alerts.example/hook/s3cret";
export const FAIL = { exitCode: 1 };

/** The events in the outbox, oldest first. A reminder is written like "failing again". */
async function told({ app }: Scenario, filter = {}) {
  const { deliveries } = await app.listAlerts({ limit: 1000, ...filter });
  return deliveries.reverse().map(({ alert }) => alert.event + (alert.reminder ? " again" : ""));
}

/** What a server does while no runner asks for work. */
function scheduleAt({ store, clock }: Scenario, ms: number, context = {}) {
  clock.set(ms);
  return runPass({ store, clock, actor: { id: "server" }, warn: assert.fail, ...context }, { schedules: true });
}

function announce(s: Scenario, id: string, labels: string[] = []) {
  const app = s.over(s.store, { actor: { id, runner: { labels, claimScope: "fleet" } } });
  return app.announceRunner({ runnerId: id, hostname: id, capacity: { command: 1, agent: 0 } });
}

function failureTests(test: ScenarioTest): void {
  test("a failing loop alerts once, reminds, and tells of its recovery once", async (s) => {
    await s.create({ notify: [HOOK], schedule: every(HOUR), remindEveryMs: 90 * MINUTE });
    await s.runAt(HOUR, FAIL);
    await s.runAt(2 * HOUR, FAIL);
    assert.deepEqual(await told(s), ["failing"]);
    assert.deepEqual((await s.loop()).alerting, ["failing"]);
    await s.claimAt(2.5 * HOUR - 1);
    assert.deepEqual(await told(s), ["failing"]);
    await s.claimAt(2.5 * HOUR);
    await s.runAt(3 * HOUR);
    await s.runAt(4 * HOUR);
    assert.deepEqual(await told(s), ["failing", "failing again", "recovered"]);
    assert.equal((await s.app.listAlerts({})).deliveries[0].alert.since, at(HOUR));
    assert.equal((await s.loop()).alerting, undefined);
  });

  test("only a slot's last attempt is a failure, and a cancel is none", async (s) => {
    await s.create({ notify: [HOOK], schedule: every(DAY), maxAttempts: 2, retryDelayMs: SECOND });
    await s.runAt(DAY, FAIL);
    await s.runAt(DAY + MINUTE);
    const [task] = await s.claimAt(2 * DAY);
    await s.app.cancelRuns({ id: task.runId });
    await s.worker.finish(task, { ending: "aborted" });
    await s.runAt(3 * DAY, FAIL);
    assert.deepEqual(await told(s), []);
    await s.runAt(3 * DAY + MINUTE, { ending: "timed_out" });
    assert.deepEqual(await told(s), ["failing"]);
  });

  test("the breaker alerts as it opens, and resuming is no recovery", async (s) => {
    await s.create({ notify: [HOOK], breaker: 2 });
    await s.runAt(MINUTE, FAIL);
    await s.runAt(2 * MINUTE, FAIL);
    await s.claimAt(3 * MINUTE);
    await s.runAt(4 * MINUTE, FAIL);
    await s.app.resumeLoop({ id: "job" });
    assert.deepEqual(await told(s), ["failing", "breaker"]);
    await s.runAt(5 * MINUTE);
    assert.deepEqual(await told(s), ["failing", "breaker", "recovered"]);
  });

  test("missed slots alert, unless a user's own pause wrote them off", async (s) => {
    await s.create({ notify: [HOOK] });
    await s.runAt(10 * MINUTE);
    assert.deepEqual(await told(s), ["missed", "recovered"]);
    s.clock.set(20 * MINUTE);
    await s.app.pauseLoop({ id: "job" });
    assert.deepEqual(await told(s), ["missed", "recovered"]);
  });

  test("a paused loop does not remind, and nothing wakes for it", async (s) => {
    await s.create({ notify: [HOOK] });
    await s.runAt(MINUTE, FAIL);
    await s.app.pauseLoop({ id: "job" });
    assert.equal(await s.store.work.nextWakeAt(), undefined);
    await s.claimAt(3 * DAY);
    await s.app.resumeLoop({ id: "job" });
    assert.deepEqual(await told(s), ["failing"]);
  });
}

function choiceTests(test: ScenarioTest): void {
  test("the default serves loops without targets of their own", async (s) => {
    await s.create();
    await s.create({ name: "own", notify: ["mailto:root"] });
    await s.create({ name: "silent", notify: [] });
    await s.app.setAlertDefaults({ notify: [HOOK] });
    for (const task of await s.claimAt(MINUTE)) await s.worker.finish(task, FAIL);
    const { deliveries } = await s.app.listAlerts({});
    assert.deepEqual(deliveries.map(({ alert, target }) => `${alert.loopName} ${target}`).sort(), [
      "job webhook:https://alerts.example/***",
      "own mailto:root",
    ]);
    await assert.rejects(s.app.setAlertDefaults({ notify: [`ping:${HOOK}`] }), /Cannot make a ping the default/);
  });

  test("a ping hears of every verdict, and of nothing else", async (s) => {
    await s.create({ notify: [`ping:${HOOK}`], breaker: 2 });
    await s.runAt(5 * MINUTE);
    await s.runAt(6 * MINUTE, FAIL);
    await s.runAt(7 * MINUTE, FAIL);
    assert.deepEqual(await told(s), ["succeeded", "failing", "failing"]);
  });

  test("claiming and finishing a loop without alerts reads nothing of them", async (s) => {
    await s.create();
    const tables = [];
    const spy = (store) => ({
      ...store,
      alerts: undefined,
      get: (table, ids) => (tables.push(table), store.get(table, ids)),
      reserving: (work) => store.reserving((held) => work(spy(held))),
    });
    const worker = new s.worker.constructor(s.over(spy(s.store)));
    s.clock.set(MINUTE);
    await worker.finish((await worker.claim())[0]);
    await s.assertHistory(["1 succeeded"]);
    assert.deepEqual(new Set(tables), new Set(["runs", "loops"]));
  });
}

function spendingTests(test: ScenarioTest): void {
  test("a spent budget alerts once, and recovers in its next window", async (s) => {
    const target = { type: "agent", provider: "claude", prompt: "Tidy up" };
    const used = { agent: { total: { inputTokens: 1, outputTokens: 1, costUsd: 1 } } };
    await s.create({
      notify: [HOOK],
      target,
      schedule: every(6 * HOUR),
      budgets: [{ unit: "usd", limit: 1, per: "day" }],
    });
    await s.runAt(6 * HOUR, used);
    await s.claimAt(12 * HOUR);
    await s.claimAt(18 * HOUR);
    assert.deepEqual(await told(s), ["budget"]);
    await s.runAt(DAY, used);
    assert.deepEqual(await told(s), ["budget", "recovered"]);
  });

  test("each approval alerts, and reminds until it is decided", async (s) => {
    await s.app.setAlertDefaults({ notify: [HOOK], remindEveryMs: HOUR });
    const steps = [
      { id: "first", target: { type: "approval", message: "Ship it?" } },
      { id: "second", dependsOn: ["first"], target: { type: "approval" } },
    ];
    const { workflow } = await s.app.createWorkflow({ name: "release", steps });
    await s.create({ schedule: every(7 * DAY), target: { type: "workflow", workflowId: workflow.id } });
    await s.claimAt(7 * DAY);
    const [{ alert }] = (await s.app.listAlerts({})).deliveries;
    assert.match(alert.detail, /"first".*Ship it\?/);
    await s.claimAt(7 * DAY + HOUR);
    await s.app.decideApproval({ id: alert.runId, stepId: alert.stepId, decision: "approve" });
    assert.deepEqual(await told(s), ["approval", "approval again", "approval"]);
    await s.app.decideApproval({ id: alert.runId, stepId: "second", decision: "reject" });
    await s.claimAt(7 * DAY + 2 * HOUR);
    assert.deepEqual((await told(s)).slice(3), ["failing", "failing again"]);
  });
}

function runnerTests(test: ScenarioTest): void {
  test("a run that waits a minute with no runner for it alerts, until one takes it", async (s) => {
    await s.app.setAlertDefaults({ notify: [HOOK] });
    await s.create({ schedule: every(DAY), runsOn: ["gpu"] });
    await scheduleAt(s, DAY);
    s.clock.set(DAY + 50 * SECOND);
    await announce(s, "busy", ["gpu"]);
    await scheduleAt(s, DAY + MINUTE);
    assert.deepEqual(await told(s), []);
    s.clock.set(DAY + 2 * MINUTE);
    await announce(s, "without-gpu");
    await scheduleAt(s, DAY + 2 * MINUTE);
    await scheduleAt(s, DAY + HOUR);
    assert.deepEqual(await told(s), ["no_runner"]);
    await s.claimAt(DAY + HOUR, { labels: ["gpu"] });
    assert.deepEqual(await told(s), ["no_runner", "recovered"]);
  });

  test("slots that are lost for want of a runner alert as that, once", async (s) => {
    await s.create({ notify: [HOOK], schedule: every(SECOND) });
    for (const second of [1, 2, 3, 4]) await scheduleAt(s, second * SECOND);
    assert.deepEqual(await told(s), ["no_runner"]);
  });

  test("a server that was away does not take its runners for gone", async (s) => {
    await s.create({ notify: [HOOK], schedule: every(DAY) });
    await announce(s, "runner");
    await s.claimAt(DAY, FULL);
    await scheduleAt(s, DAY + HOUR, { reachableSince: () => s.clock.now() - SECOND });
    assert.deepEqual(await told(s), []);
  });
}

/** When alerts are raised. */
export function policyTests(test: ScenarioTest): void {
  for (const group of [failureTests, choiceTests, spendingTests, runnerTests]) group(test);
}
