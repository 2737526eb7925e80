import assert from "node:assert/strict";
import { at, DAY, HOUR, MINUTE } from "../support/fake_clock.ts";
import { FakeWorker } from "../support/fake_worker.ts";
import type { ScenarioTest } from "../support/scenario.ts";
import { approval, FAILS, Flow, step } from "./flow.ts";

const usesOutput = { target: { type: "command", command: "echo", args: ["${{ steps.a.outputs.v }}"] } };

/** Runs whose worker dies. */
export function recoveryTests(test: ScenarioTest): void {
  test("after a crash the loop's retry runs no finished step again, whatever its outcome", async (s) => {
    const flow = await Flow.schedule(s, [
      step("a"),
      step("lint", "", { continueOnFailure: true }),
      step("ask", "", { blockedExitCodes: [12] }),
      step("report", "lint", { when: "always" }),
      step("b", "a", { ...usesOutput, continueOnFailure: true }),
      step("clean", "", { when: "always" }),
    ], { maxAttempts: 2 });
    await (await flow.finish("a", { outputs: { v: "kept" } })).finish("lint", FAILS);
    await (await flow.finish("ask", { exitCode: 12 })).finish("report");
    await flow.crash();
    await (await flow.claim()).drain();
    s.clock.set(HOUR);
    assert.deepEqual((await flow.claim()).task("b").target.args, ["kept"]);
    await flow.drain();
    assert.deepEqual(flow.started, ["a", "lint", "ask", "report", "b", "clean", "b", "clean"]);
    await s.assertHistory(["0 abandoned", "0#2 succeeded"]);
    assert.deepEqual((await flow.steps()).map(({ exitCode }) => exitCode), [0, 1, 12, 0, 0, 0]);
  });

  test("after an ordinary failure the loop's retry starts afresh", async (s) => {
    const flow = await (await Flow.schedule(s, [step("a"), step("b")], { maxAttempts: 2 })).drain({ b: FAILS });
    s.clock.set(HOUR);
    await (await flow.claim()).drain();
    assert.deepEqual(flow.started, ["a", "b", "a", "b"]);
  });

  test("a step with attempts left goes on in the same run once its lease has run out", async (s) => {
    const flow = await (await Flow.start(s, [step("a"), step("b", "a", { attempts: 2, retryDelay: 0 })])).finish("a");
    const lost = flow.task("b");
    s.worker.held.clear();
    s.clock.set(DAY);
    await s.app.recoverLeases({});
    assert.equal(await s.worker.finish(lost), "run_not_running");
    await (await flow.claim()).drain();
    assert.deepEqual(flow.started, ["a", "b", "b"]);
    await flow.assertState("succeeded: a succeeded, b succeeded");
  });

  test("recover carries a run on once, and keeps an approval that was given", async (s) => {
    const steps = [step("a"), approval("ok"), step("b", "a", usesOutput), step("c")];
    const flow = await (await Flow.start(s, steps)).finish("a", { outputs: { v: "kept" } });
    const recover = (id: string) => s.app.recoverWorkflowRun({ id });
    await assert.rejects(recover(flow.id), { code: "WORKFLOW_RUN_HAS_LIVE_STEPS" });
    await s.app.decideApproval({ id: flow.id, stepId: "ok", decision: "approve" });
    await (await flow.claim()).finish("b", FAILS);
    const { workflowRun, recoveredSteps } = await recover(flow.id);
    assert.deepEqual(recoveredSteps, ["b", "c"]);
    await assert.rejects(recover(flow.id), /already carries it on/);
    flow.id = workflowRun.id;
    assert.deepEqual((await flow.claim()).task("b").target.args, ["kept"]);
    await flow.drain();
    await flow.assertState("succeeded: a succeeded, ok succeeded, b succeeded, c succeeded");
    assert.deepEqual((await flow.events()).slice(0, 3), ["created", "recovered", "step_started b"]);
    await assert.rejects(recover(flow.id), { code: "WORKFLOW_RUN_NOT_RECOVERABLE" });
  });
}

/** A store that passes each commit through `around`. */
export function intercepted(store, around) {
  const wrap = (inner) =>
    new Proxy(inner, {
      get(target, key) {
        if (key === "commit") return (decisions) => around(decisions, (changed) => target.commit(changed));
        if (key === "reserving") return (work) => target.reserving((reserved) => work(wrap(reserved)));
        return typeof target[key] === "function" ? target[key].bind(target) : target[key];
      },
    });
  return wrap(store);
}

/** A write that must lose, because no record has that version. */
export const LOSER = { op: "put", table: "runners", record: { id: "nobody", version: 7, lastSeenAt: 0 } };

/** What a run records of its definition, and what commits together. */
export function provenanceTests(test: ScenarioTest): void {
  test("a run records its definition's hash, and a key gives one run", async (s) => {
    const { workflow } = await s.app.createWorkflow({ name: "flow", steps: [step("a")] });
    const request = { id: "flow", mode: "schedule", idempotencyKey: "k", input: { n: "1" } };
    const rival = (await s.rival()).app;
    const runs = await Promise.all([s.app, rival, s.app].map((app) => app.runWorkflow(request)));
    assert.equal(new Set(runs.map(({ workflowRun }) => workflowRun.id)).size, 1);
    assert.match(workflow.definitionHash, /^sha256:[0-9a-f]{64}$/);
    assert.equal(runs[0].workflowRun.definitionHash, workflow.definitionHash);
    await assert.rejects(s.app.runWorkflow({ ...request, input: { n: "2" } }), /with other input/);
  });

  test("the same key with another definition is a conflict, and changes nothing", async (s) => {
    const flow = await (await Flow.start(s, [step("a")], {}, { idempotencyKey: "k" })).drain();
    await assert.rejects(s.app.createWorkflow({ name: "flow", steps: [step("b")] }), { code: "NAME_TAKEN" });
    await s.app.archiveWorkflow({ id: "flow" });
    await assert.rejects(s.app.runWorkflow({ id: "flow", mode: "schedule" }), { code: "WORKFLOW_ARCHIVED" });
    await s.app.createWorkflow({ name: "flow", steps: [step("b")] });
    const snapshot = async () => [await s.app.listWorkflowRuns({}), await flow.events(), await s.app.countRuns({})];
    const before = await snapshot();
    await assert.rejects(s.app.runWorkflow({ id: "flow", mode: "schedule", idempotencyKey: "k" }), {
      code: "WORKFLOW_RUN_DEFINITION_CONFLICT",
    });
    assert.deepEqual(await snapshot(), before);
    assert.deepEqual(await s.worker.claim(), []);
  });

  test("a step's end, its event and the next claim are one commit, and are lost as one", async (s) => {
    const flow = await Flow.start(s, [step("a"), step("b", "a")]);
    const { runId, claimToken } = flow.task("a");
    const reports = [{ runId, claimToken, result: { ending: "exited", exitCode: 0, durationMs: 1, agoMs: 0 } }];
    const losing = intercepted(s.store, async (decisions, commit) => {
      assert.deepEqual(await commit(decisions.map((decision) => [...decision, LOSER])), [false]);
      // Answered as won, so that whatever was written in spite of the loss is committed and shows below.
      return [true];
    });
    await new FakeWorker(s.over(losing)).exchange({}, reports);
    await flow.assertState("running: a running, b pending");
    assert.deepEqual(await flow.events(), ["created", "step_started a"]);

    let commits = 0;
    const counting = intercepted(s.store, (decisions, commit) => (commits++, commit(decisions)));
    assert.equal((await new FakeWorker(s.over(counting)).exchange({}, reports)).tasks.length, 1);
    assert.equal(commits, 1);
    assert.equal(await s.worker.report(reports[0], reports[0]), "accepted");
    assert.deepEqual(await flow.events(), ["created", "step_started a", "step_succeeded a", "step_started b"]);
  });

  test("branches that end at once on two connections start their join once", async (s) => {
    const rival = await s.rival();
    await s.app.createWorkflow({ name: "flow", maxParallel: 2, steps: [step("a"), step("b"), step("join", "a b")] });
    await s.app.runWorkflow({ id: "flow", mode: "schedule" });
    const one = { free: { command: 1, agent: 0 } };
    const [[a], [b]] = [await s.worker.claim(one), await rival.claim(one)];
    await Promise.all([s.worker.finish(a), rival.finish(b)]);
    assert.equal((await Promise.all([s.worker.claim(), rival.claim()])).flat().length, 1);
    assert.equal((await new Flow(s, "flow").events()).length, 6);
  });

  test("pruning a run takes its steps and events with it", async (s) => {
    const schedule = { type: "interval", everyMs: MINUTE };
    const flow = await Flow.schedule(s, [step("a")], { schedule, keep: 1 });
    s.clock.set(MINUTE);
    const { runId } = (await flow.claim()).task("a");
    const { id } = await (await flow.drain()).run();
    s.clock.set(2 * MINUTE);
    await (await flow.claim()).drain();
    assert.deepEqual((await s.runs()).map(({ scheduledFor }) => scheduledFor), [at(2 * MINUTE)]);
    assert.deepEqual([await s.store.get("runs", [runId]), await s.store.workflows.events(id, 0, 10)], [[], []]);
  });
}
