import assert from "node:assert/strict";
import { MINUTE, START_MS } from "../support/fake_clock.ts";
import { sharedPostgresFactory } from "../support/both_stores.ts";
import { every, scenarioTests } from "../support/scenario.ts";
import { sqliteFactory } from "../support/stores.ts";

const DAILY = every(1440 * MINUTE);
const postgresFactory = sharedPostgresFactory();

async function start(s, id: string) {
  await s.app.runNow({ id, mode: "schedule" });
  return (await s.worker.claim())[0];
}

const names = async (s, input = {}) => (await s.app.getOverview(input)).loops.map(({ name }) => name);
const minute = (instant: string) => (Date.parse(instant) - START_MS) / MINUTE;

/** The first lane's marks, each like "failed 2-3 x2": minutes, and a count above one. */
async function marks(s, pastMinutes: number, aheadMinutes: number) {
  const { loops } = await s.app.getTimeline({ pastMs: pastMinutes * MINUTE, aheadMs: aheadMinutes * MINUTE });
  return loops[0].marks.map(({ status, from, until, count }) =>
    `${status} ${[...new Set([from, until].map((at) => Math.round(minute(at))))].join("-")}${
      count > 1 ? ` x${count}` : ""
    }`
  );
}

function overviewCases(test) {
  test("failing loops come first, and a loop keeps its place while it runs", async (s) => {
    for (const name of ["a-stopped", "b-paused", "c-fine", "D-busy", "e-fine", "f-broken", "g-archived"]) {
      await s.create({ name, schedule: DAILY });
    }
    for (const id of ["f-broken", "b-paused"]) await s.worker.finish(await start(s, id), { exitCode: 3 });
    await start(s, "D-busy");
    await s.app.stopLoop({ id: "a-stopped" });
    await s.app.pauseLoop({ id: "b-paused" });
    await s.app.archiveLoop({ id: "g-archived" });

    const { loops, counts, total, running } = await s.app.getOverview({});
    assert.deepEqual(loops.map(({ name }) => name), [
      "f-broken",
      "c-fine",
      "D-busy",
      "e-fine",
      "b-paused",
      "a-stopped",
    ]);
    assert.deepEqual([counts, total], [{ failing: 1, running: 1, scheduled: 2, paused: 1, ended: 1 }, 6]);
    assert.match(loops[0].problem, /code 3/);
    assert.deepEqual([loops[4].problem, loops[4].nextRunAt], [undefined, undefined]);
    assert.deepEqual(running.map(({ loopName }) => loopName), ["D-busy"]);
    assert.deepEqual(await names(s, { standing: "failing" }), ["f-broken"]);
    assert.deepEqual(await names(s, { offset: 2, limit: 2 }), ["D-busy", "e-fine"]);

    await s.worker.finish(await start(s, "f-broken"));
    assert.deepEqual(await names(s, { standing: "failing" }), []);
  });

  test("a loop is failing while its next try runs, and so is a one-off that failed", async (s) => {
    await s.create();
    await s.create({ name: "once", schedule: { type: "once", at: new Date(START_MS + 1000).toISOString() } });
    await s.runAt(1000, { exitCode: 1 });
    await s.runAt(MINUTE, { exitCode: 1 });
    await s.claimAt(2 * MINUTE);
    assert.deepEqual(await names(s, { standing: "failing" }), ["job", "once"]);
  });

  test("a search is plain text, in names and labels, in either case", async (s) => {
    await s.create({ name: "Backup_100%" });
    await s.create({ name: "backup-1000", labels: ["team-db"] });
    assert.equal((await names(s, { search: " BACKUP " })).length, 2);
    for (const search of ["_1", "%"]) assert.deepEqual(await names(s, { search }), ["Backup_100%"]);
    assert.deepEqual(await names(s, { search: "Team-D" }), ["backup-1000"]);
    assert.deepEqual(await names(s, { search: "," }), []);
    assert.equal((await s.app.getOverview({ search: "'; --" })).total, 0);
  });

  test("a strip holds each loop's newest runs, oldest first", async (s) => {
    await s.create();
    await s.create({ name: "other", schedule: DAILY });
    await s.worker.finish(await start(s, "other"));
    for (let slot = 1; slot <= 5; slot++) await s.runAt(slot * MINUTE, { exitCode: slot === 4 ? 1 : 0 });
    const { loops } = await s.app.getOverview({ runs: 3 });
    assert.deepEqual(loops.map(({ runs }) => runs.map(({ status, at }) => `${minute(at)} ${status}`)), [
      ["3 succeeded", "4 failed", "5 succeeded"],
      ["0 succeeded"],
    ]);
  });

  test("approvals are listed until they are decided, and other steps are not", async (s) => {
    const steps = [
      { id: "work", target: { type: "command", command: "true" } },
      { id: "ask", target: { type: "approval", message: "Go?" } },
    ];
    await s.app.createWorkflow({ name: "flow", steps, maxParallel: 2 });
    const { workflowRun } = await s.app.runWorkflow({ id: "flow", mode: "schedule" });
    await s.worker.claim();
    const { approvals, total } = await s.app.getOverview({});
    assert.deepEqual(approvals.map(({ workflowRunId, stepId, message }) => [workflowRunId, stepId, message]), [
      [workflowRun.id, "ask", "Go?"],
    ]);
    assert.equal(total, 0);
    await s.app.decideApproval({ id: workflowRun.id, stepId: "ask", decision: "approve" });
    assert.deepEqual((await s.app.getOverview({})).approvals, []);
  });
}

function timelineCases(test) {
  test("the timeline has past runs, skipped stretches and coming slots", async (s) => {
    await s.create({ expiresAt: new Date(START_MS + 9 * MINUTE).toISOString() });
    await s.runAt(MINUTE);
    await s.runAt(2 * MINUTE, { exitCode: 1 });
    await s.runAt(6 * MINUTE);
    assert.deepEqual(await marks(s, 4.5, 10), ["failed 2", "skipped 3-5 x3", "succeeded 6", "coming 7", "coming 8"]);
    await s.app.pauseLoop({ id: "job" });
    assert.deepEqual(await marks(s, 0.5, 10), ["succeeded 6"]);
  });

  test("a run that began before the window is in it, and overdue slots are one mark", async (s) => {
    await s.create();
    await s.claimAt(MINUTE);
    s.clock.set(100_000 * MINUTE);
    assert.deepEqual(await marks(s, 5, 1), ["running 1-100000", "coming 2-100000 x99999", "coming 100001"]);
  });

  test("slots too close to tell apart are counted exactly", async (s) => {
    await s.create({ schedule: { type: "cron", expression: "* * * * * *", timezone: "Europe/Berlin" } });
    assert.deepEqual(await marks(s, 0, 1440), ["coming 0-1440 x86400"]);
  });
}

for (const [label, factory] of Object.entries({ SQLite: sqliteFactory, PostgreSQL: postgresFactory })) {
  for (const register of [overviewCases, timelineCases]) register(scenarioTests(`${label} overview`, factory));
}
