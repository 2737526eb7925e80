import assert from "node:assert/strict";
import { onBothStores } from "../support/both_stores.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../support/fake_clock.ts";
import { FULL } from "../support/fake_worker.ts";
import { startCluster } from "../support/postgres.ts";
import { every } from "../support/scenario.ts";

let cluster, database;
Deno.test.beforeAll(async () => {
  cluster = await startCluster();
  database = await cluster.createInitializedDatabase();
});
Deno.test.afterAll(() => cluster?.stop());
const test = onBothStores(() => database);

const ONE_PLACE = { free: { command: 1, agent: 0 } };
const target = { type: "command", command: "true" };
const queueRun = async (s, id = "job") => (await s.app.runNow({ id, mode: "schedule" })).run;

test("after the clock steps back a manual run starts, and a slot is still not early", async (s) => {
  await s.create({ schedule: every(HOUR), overlap: "allow" });
  await s.claimAt(HOUR, FULL);
  const { id } = await queueRun(s);
  s.clock.set(MINUTE);
  assert.deepEqual(await s.app.awaitWork({ worker: s.worker.state(), waitMs: 0 }), { ready: true });
  assert.deepEqual((await s.worker.claim()).map(({ runId }) => runId), [id]);
  assert.deepEqual(await s.app.awaitWork({ worker: s.worker.state(), waitMs: 0 }), { ready: false });
  await s.runAt(HOUR);
});

test("after the clock steps back a workflow goes on, and gc counts its run", async (s) => {
  await s.app.createWorkflow({ name: "flow", steps: [{ id: "a", target }, { id: "b", target, dependsOn: ["a"] }] });
  s.clock.set(HOUR);
  await s.app.runWorkflow({ id: "flow", mode: "schedule" });
  await s.runAt(HOUR);
  await s.runAt(MINUTE);
  const { history } = await s.app.pruneHistory({ keepPerLoop: 0 });
  assert.partialDeepStrictEqual(history, { loopRuns: 1, workflowRuns: 1, goalRuns: 0 });
});

test("slots and manual runs start in the order in which they became ready", async (s) => {
  await s.create();
  await s.create({ name: "asked", schedule: every(DAY), overlap: "allow" });
  await queueRun(s, "asked");
  await s.claimAt(MINUTE, FULL);
  s.clock.set(MINUTE + SECOND);
  await queueRun(s, "asked");
  const order = [];
  for (let turn = 0; turn < 3; turn++) order.push(...await s.worker.claim(ONE_PLACE));
  assert.deepEqual(order.map(({ loopName }) => loopName), ["asked", "job", "asked"]);
});

/** Gives the loop a history of that many cancelled runs. */
async function withHistory(s, runs: number) {
  await s.create({ overlap: "allow", catchUp: "all", catchUpLimit: runs });
  await s.claimAt(runs * MINUTE, FULL);
  await s.app.cancelRuns({ id: "job" });
  assert.deepEqual(await s.app.countRuns({ status: "cancelled" }), { count: runs });
}

test("a loop's long history goes in short commits", async (s) => {
  await withHistory(s, 700);
  const left = [700];
  const counting = (store) => ({
    ...store,
    reserving: (work) => store.reserving((inner) => work(counting(inner))),
    async commit(decisions) {
      const won = await store.commit(decisions);
      left.push(await store.runs.count({}));
      return won;
    },
  });
  await s.over(counting(s.store)).deleteLoop({ id: "job" });
  assert.deepEqual(left, [700, 200, 20, 0]);
});

test("a repeated delete leaves a new loop of that name its history", async (s) => {
  await s.create();
  await s.app.deleteLoop({ id: "job" }, { requestId: "once" });
  await withHistory(s, 30);
  assert.deepEqual(await s.app.deleteLoop({ id: "job" }, { requestId: "once" }), { deleted: true });
  assert.deepEqual(await s.app.countRuns({}), { count: 30 });
});

test("a new keep trims a long history one commit at a time", async (s) => {
  await withHistory(s, 700);
  await s.app.updateLoop({ id: "job", keep: 1 });
  await s.runAt(701 * MINUTE);
  assert.deepEqual(await s.app.countRuns({}), { count: 201 });
  await s.runAt(702 * MINUTE);
  assert.deepEqual(await s.app.countRuns({}), { count: 1 });
});
