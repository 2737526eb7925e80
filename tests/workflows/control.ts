import assert from "node:assert/strict";
import { MAX_STEPS } from "../../core/workflows/workflow.ts";
import { DAY, HOUR, MINUTE } from "../support/fake_clock.ts";
import { FakeWorker } from "../support/fake_worker.ts";
import type { ScenarioTest } from "../support/scenario.ts";
import { approval, FAILS, Flow, step } from "./flow.ts";

/** Steps that wait for a person. */
export function approvalTests(test: ScenarioTest): void {
  test("a waiting approval holds no worker, outlives one, and is decided once", async (s) => {
    const flow = await (await Flow.start(s, [step("a"), approval("ok", "a"), step("b", "ok")])).drain();
    assert.deepEqual((await s.app.listClaims({})).claims, []);
    await flow.crash();
    s.clock.set(30 * DAY);
    await s.app.recoverLeases({});
    await flow.assertState("running: a succeeded, ok waiting, b pending");
    const decide = (stepId) => s.app.decideApproval({ id: flow.id, stepId, decision: "approve" });
    await assert.rejects(decide("b"), { code: "WORKFLOW_RUN_NOT_RUNNING" });
    await assert.rejects(decide("nope"), { code: "WORKFLOW_STEP_NOT_FOUND" });
    await decide("ok");
    await assert.rejects(decide("ok"), { code: "WORKFLOW_RUN_NOT_RUNNING" });
    await (await flow.claim()).drain();
    await flow.assertState("succeeded: a succeeded, ok succeeded, b succeeded");
  });

  test("a rejection fails the run, and its loop does not ask again", async (s) => {
    const flow = await Flow.schedule(s, [approval("ok"), step("b", "ok")], { maxAttempts: 3 });
    await s.app.decideApproval({ id: "job", stepId: "ok", decision: "reject", reason: "not today" });
    assert.equal((await flow.run()).error, 'Step "ok": Rejected by owner: not today');
    await s.assertHistory(["0 failed"]);
  });

  test("an approval that nobody gives in time ends the run", async (s) => {
    const flow = await Flow.start(s, [approval("ok", "", { timeoutMs: HOUR }), step("b", "ok")]);
    s.clock.set(HOUR);
    await assert.rejects(s.app.decideApproval({ id: flow.id, stepId: "ok", decision: "approve" }), /time is up/);
    await s.app.recoverLeases({});
    await flow.assertState("timed_out: ok timed_out, b skipped");
  });

  test("an approval takes no place among branches, and ends when one of them fails", async (s) => {
    const flow = await Flow.start(s, [step("a"), step("b"), step("c"), approval("ok")], { maxParallel: 2 });
    await flow.assertState("running: a running, b running, c pending, ok waiting");
    await flow.drain({ a: FAILS });
    await flow.assertState("failed: a failed, b succeeded, c skipped, ok cancelled");
  });

  test("one rejection ends the approvals of the widest workflow", async (s) => {
    const steps = Array.from({ length: MAX_STEPS }, (_, at) => approval(`s${at}`));
    const flow = await Flow.start(s, steps, { maxParallel: 2 });
    await s.app.decideApproval({ id: flow.id, stepId: "s5", decision: "reject" });
    assert.equal((await flow.run()).status, "failed");
  });
}

/** Runs that are stopped, by a person or by their time limit. */
export function stopTests(test: ScenarioTest): void {
  test("a cancelled run stops its running steps, and starts no other", async (s) => {
    const steps = [step("a", "", { attempts: 3 }), approval("ok"), step("clean", "", { when: "always" })];
    const flow = await Flow.schedule(s, steps, { maxAttempts: 3 }, { maxParallel: 2 });
    await s.app.cancelRuns({ id: "job" });
    assert.deepEqual((await s.worker.exchange()).stop, [flow.task("a").runId]);
    await flow.assertState("running: a running, ok cancelled, clean pending");
    await flow.finish("a", { ending: "aborted" });
    await flow.assertState("cancelled: a cancelled, ok cancelled, clean cancelled");
    assert.deepEqual((await flow.events()).slice(-3), ["step_cancelled a", "step_cancelled clean", "cancelled"]);
    await s.assertHistory(["0 cancelled"]);
  });

  test("a step gets only the time that its workflow has left", async (s) => {
    const steps = [step("a"), step("b", "a", { continueOnFailure: true }), step("c", "b")];
    const flow = await Flow.schedule(s, steps, { target: { timeoutMs: MINUTE } });
    s.clock.set(MINUTE - 5000);
    assert.equal((await flow.finish("a")).task("b").target.timeoutMs, 5001);
    s.clock.set(MINUTE + 1);
    await flow.finish("b", { ending: "timed_out" });
    await flow.assertState("timed_out: a succeeded, b timed_out, c skipped");
    assert.deepEqual((await flow.events()).slice(-3), ["step_timed_out b", "step_skipped c", "timed_out"]);
  });

  test("a workflow's time limit also ends a wait for a retry", async (s) => {
    const steps = [step("a", "", { attempts: 2, retryDelay: "1h" })];
    const flow = await Flow.schedule(s, steps, { target: { timeoutMs: MINUTE } });
    await flow.finish("a", FAILS);
    s.clock.set(MINUTE);
    await s.app.recoverLeases({});
    await flow.assertState("timed_out: a timed_out");
  });

  test("a loop's condition comes before its workflow", async (s) => {
    const flow = await Flow.schedule(s, [step("a")], { when: "test -e ready" });
    const [condition] = s.worker.held.values();
    assert.equal(condition.target.command, "test -e ready");
    await s.worker.finish(condition, FAILS);
    assert.deepEqual((await flow.claim()).running, []);
    await s.assertHistory(["0 condition"]);
  });
}

/** A worker that a server knows by its key. */
export function runnerOf(s, id: string, labels: string[] = []): FakeWorker {
  return new FakeWorker(s.over(s.store, { actor: { id, runner: { labels, claimScope: "fleet" } } }), id);
}

/** Where steps run. */
export function placeTests(test: ScenarioTest): void {
  test("steps stay on the runner that began the run, unless one selects another", async (s) => {
    const [first, other, gpu] = [runnerOf(s, "first"), runnerOf(s, "other"), runnerOf(s, "big", ["gpu"])];
    const steps = [step("a"), step("b", "a"), step("train", "b", { runsOn: "gpu" }), step("c", "train")];
    await s.app.createWorkflow({ name: "flow", steps });
    await s.app.runWorkflow({ id: "flow", mode: "schedule" });
    await first.finish((await first.claim())[0]);
    for (const [taker, ...idle] of [[first, other, gpu], [gpu, first, other], [first, other, gpu]]) {
      for (const runner of idle) assert.deepEqual(await runner.claim(), []);
      await taker.finish((await taker.claim())[0]);
    }
    const { steps: ran } = await s.app.listWorkflowSteps({ id: "flow" });
    assert.deepEqual(ran.map(({ claimedBy }) => claimedBy), ["first", "first", "big", "first"]);
  });
}
