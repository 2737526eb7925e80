import assert from "node:assert/strict";
import { at, HOUR, MINUTE, SECOND } from "../support/fake_clock.ts";
import { FULL } from "../support/fake_worker.ts";
import { every, type ScenarioTest } from "../support/scenario.ts";

const HOURLY_WITH_RETRY = { schedule: every(HOUR), leaseMs: MINUTE, maxAttempts: 3, retryDelayMs: 0 };

/** Who gets a due slot when several ask. */
export function claimCases(test: ScenarioTest): void {
  test("racing workers claim each slot once", async (s) => {
    for (let index = 0; index < 20; index++) await s.create({ name: `job-${index}` });
    const workers = [s.worker, await s.rival("b"), await s.rival("c")];
    s.clock.set(MINUTE);
    const tasks = [];
    for (let round = 0; round < 6; round++) {
      tasks.push(...(await Promise.all(workers.map((each) => each.claim({ free: { command: 4, agent: 0 } })))).flat());
    }
    assert.equal(tasks.length, 20);
    assert.equal(new Set(tasks.map((task) => task.loopId)).size, 20);
    assert.deepEqual([await s.app.countRuns({}), await s.app.countRuns({ status: "running" })], [{ count: 20 }, {
      count: 20,
    }]);
  });

  test("racing workers cannot both pass the overlap check", async (s) => {
    await s.create({ overlap: "queue" });
    for (let index = 0; index < 4; index++) await s.app.runNow({ id: "job", mode: "schedule" });
    const workers = [s.worker, await s.rival("b"), await s.rival("c")];
    const tasks = await Promise.all(workers.map((each) => each.claim({ free: { command: 1, agent: 0 } })));
    assert.equal(tasks.flat().length, 1);
    assert.partialDeepStrictEqual(await s.loop(), { runningCount: 1, queuedCount: 3 });
  });

  test("a slot that overlaps is skipped once, whoever sees it", async (s) => {
    await s.create();
    const rival = await s.rival();
    await s.claimAt(MINUTE);
    assert.deepEqual(await Promise.all([s.claimAt(2 * MINUTE), rival.claim()]), [[], []]);
    await s.assertHistory(["1 running", "2 overlap"]);
  });

  test("a loop expires once, and its slot at expiresAt never runs", async (s) => {
    await s.create({ expiresAt: at(2 * MINUTE) });
    const rival = await s.rival();
    await s.runAt(MINUTE);
    s.clock.set(2 * MINUTE);
    const ticks = await Promise.all([s.app.tick({}), rival.app.tick({})]);
    assert.equal(ticks.flatMap((tick) => tick.expired).length, 1);
    assert.deepEqual(await s.claimAt(HOUR), []);
    assert.equal((await s.loop()).status, "expired");
    await s.assertHistory(["1 succeeded"]);
  });

  test("a queued slot is not claimed after expiresAt", async (s) => {
    await s.create({ expiresAt: at(90 * SECOND) });
    await s.claimAt(MINUTE, FULL);
    assert.deepEqual(await s.claimAt(90 * SECOND, { schedules: false }), []);
    await s.assertHistory(["1 cancelled"]);
  });

  test("a claim whose reply was lost is sent again, to the same worker only", async (s) => {
    await s.create();
    const [task] = await s.claimAt(MINUTE);
    s.worker.held.clear();
    assert.deepEqual(await (await s.rival()).claim(), []);
    assert.deepEqual(await s.worker.claim(), [task]);
    assert.deepEqual(await s.worker.claim(), []);
    await s.assertHistory(["1 running"]);
  });
}

/** How a run ends when several say so. */
export function finishCases(test: ScenarioTest): void {
  test("a repeated result advances the attempt once", async (s) => {
    await s.create(HOURLY_WITH_RETRY);
    const twin = await s.rival(s.worker.id);
    const [task] = await s.claimAt(HOUR);
    const answers = await Promise.all([s.worker, twin].map((each) => each.finish(task, { exitCode: 1 })));
    assert.deepEqual([...answers, await s.worker.finish(task, { exitCode: 1 })], ["accepted", "accepted", "accepted"]);
    await s.assertHistory(["60 failed", "60#2 queued"]);
  });

  test("of two finalizers one wins, and the loser always gets the same answer", async (s) => {
    await s.create();
    const twin = await s.rival(s.worker.id);
    const [task] = await s.claimAt(MINUTE);
    const race = () => Promise.all([s.worker.finish(task), twin.finish(task, { exitCode: 1 })]);
    const answers = await race();
    assert.deepEqual(answers.toSorted(), ["accepted", "run_not_running"]);
    assert.deepEqual(await race(), answers);
    await s.assertHistory([answers[0] === "accepted" ? "1 succeeded" : "1 failed"]);
    assert.equal((await s.loop()).runningCount, 0);
  });

  test("only the token's holder may report", async (s) => {
    await s.create();
    const [task] = await s.claimAt(MINUTE);
    assert.equal(await (await s.rival()).finish(task), "stale_claim");
    assert.equal(await s.worker.finish({ ...task, claimToken: "other" }), "stale_claim");
    await s.assertHistory(["1 running"]);
  });

  test("a deleted loop takes its runs along, and its worker is told to stop", async (s) => {
    await s.create();
    const [task] = await s.claimAt(MINUTE);
    await s.app.deleteLoop({ id: "job" });
    assert.deepEqual((await s.worker.exchange()).stop, [task.runId]);
    assert.equal(await s.worker.finish(task), "stale_claim");
    assert.deepEqual(await s.app.countRuns({}), { count: 0 });
  });
}

/** What becomes of the runs of a silent worker. */
export function leaseCases(test: ScenarioTest): void {
  test("a run is recovered once, and only after its renewed lease", async (s) => {
    await s.create(HOURLY_WITH_RETRY);
    const rival = await s.rival();
    const [task] = await s.claimAt(HOUR);
    s.clock.set(HOUR + 30 * SECOND);
    await s.worker.report(task);
    s.clock.set(HOUR + 90 * SECOND - 1);
    assert.deepEqual(await s.app.recoverLeases({}), { abandoned: [] });
    s.clock.set(HOUR + 90 * SECOND);
    const answers = await Promise.all([s.app.recoverLeases({}), rival.app.recoverLeases({})]);
    assert.deepEqual(answers.flatMap(({ abandoned }) => abandoned.map((run) => run.id)), [task.runId]);
    await s.assertHistory(["60 abandoned", "60#2 queued"]);
    assert.deepEqual((await s.worker.exchange(FULL)).stop, [task.runId]);
  });

  test("a result past the lease counts until recovery", async (s) => {
    await s.create(HOURLY_WITH_RETRY);
    const [task] = await s.claimAt(HOUR);
    s.clock.set(HOUR + 10 * MINUTE);
    assert.equal(await s.worker.finish(task), "accepted");
    assert.deepEqual(await s.app.recoverLeases({}), { abandoned: [] });
    await s.assertHistory(["60 succeeded"]);
  });

  test("a result after recovery is kept as evidence and changes nothing", async (s) => {
    await s.create(HOURLY_WITH_RETRY);
    const [task] = await s.claimAt(HOUR);
    s.clock.set(HOUR + MINUTE);
    await s.app.recoverLeases({});
    const before = [await s.loop(), await s.runs()];
    assert.equal(await s.worker.finish(task), "run_not_running");
    assert.equal(await s.worker.finish(task, { exitCode: 9 }), "run_not_running");
    assert.deepEqual([await s.loop(), await s.runs()], before);
    assert.partialDeepStrictEqual((await s.app.getRun({ id: task.runId })).lateResult, {
      status: "succeeded",
      exitCode: 0,
    });
  });

  test("a result that races recovery gives one outcome", async (s) => {
    await s.create(HOURLY_WITH_RETRY);
    const rival = await s.rival();
    const [task] = await s.claimAt(HOUR);
    s.clock.set(HOUR + MINUTE);
    const [answer, { abandoned }] = await Promise.all([s.worker.finish(task), rival.app.recoverLeases({})]);
    assert.equal(abandoned.length, answer === "accepted" ? 0 : 1);
    await s.assertHistory(answer === "accepted" ? ["60 succeeded"] : ["60 abandoned", "60#2 queued"]);
  });

  test("a server recovers nothing in its first minute back", async (s) => {
    await s.create(HOURLY_WITH_RETRY);
    await s.claimAt(HOUR);
    const server = s.over(s.store, { reachableSince: () => Date.parse(at(HOUR + 10 * MINUTE)) });
    s.clock.set(HOUR + 11 * MINUTE - 1);
    assert.equal((await server.recoverLeases({})).abandoned.length, 0);
    s.clock.set(HOUR + 11 * MINUTE);
    assert.equal((await server.recoverLeases({})).abandoned.length, 1);
  });

  test("abandoning a worker leaves one whose id starts the same alone", async (s) => {
    await s.create({ overlap: "allow" });
    const [task] = await s.claimAt(MINUTE);
    await s.worker.report(task, { process: { pid: 4242, startTime: "17" } });
    s.clock.set(2 * MINUTE);
    await (await s.rival("worker-2")).claim();
    const claim = (await s.app.listClaims({})).claims.find(({ runId }) => runId === task.runId);
    assert.partialDeepStrictEqual(claim, { workerId: "worker", pid: 4242, startTime: "17" });
    await s.app.abandonWorker({ workerId: "worker" });
    await s.assertHistory(["1 abandoned", "2 running"]);
  });
}
