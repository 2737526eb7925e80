import assert from "node:assert/strict";
import { at, MINUTE, SECOND } from "../support/fake_clock.ts";
import { FULL } from "../support/fake_worker.ts";
import type { ScenarioTest } from "../support/scenario.ts";

const QUEUE_RUN = { id: "job", mode: "schedule" } as const;

/** Runs outside the schedule. */
export function runNowCases(test: ScenarioTest): void {
  test("a manual run neither uses up nor moves a slot", async (s) => {
    await s.create();
    await s.claimAt(MINUTE, FULL);
    assert.partialDeepStrictEqual((await s.app.runNow(QUEUE_RUN)).run, { status: "queued", trigger: "manual" });
    for (const seconds of [70, 80, 120]) await s.runAt(seconds * SECOND);
    await s.assertHistory(["1 succeeded", "manual succeeded", "2 succeeded"]);
  });

  test("a manual run leaves a paused loop paused, and a one-off due", async (s) => {
    await s.create({ schedule: { type: "once", at: at(MINUTE) } });
    await s.app.pauseLoop({ id: "job" });
    await s.app.runNow(QUEUE_RUN);
    await s.runAt(SECOND);
    assert.equal((await s.loop()).status, "paused");
    await s.app.resumeLoop({ id: "job" });
    await s.runAt(MINUTE);
  });

  test("a queued manual run waits for the running one", async (s) => {
    await s.create();
    const [task] = await s.claimAt(MINUTE);
    await s.app.runNow(QUEUE_RUN);
    assert.deepEqual(await s.worker.claim(), []);
    await s.worker.finish(task);
    await s.runAt(MINUTE);
  });

  test("execute without a runner fails and queues nothing", async (s) => {
    await s.create();
    await assert.rejects(s.app.runNow({ id: "job", mode: "execute" }), { code: "NO_RUNNER_AVAILABLE" });
    await s.assertHistory([]);
  });
}

/** Which worker gets what, and when. */
export function laneCases(test: ScenarioTest): void {
  test("a lane gives out only its free places, longest waiting first", async (s) => {
    for (const [index, name] of [..."abc"].entries()) {
      s.clock.set(index);
      await s.create({ name });
      await s.app.runNow({ id: name, mode: "schedule" });
    }
    const claimed = async (command, agent) =>
      (await s.worker.claim({ free: { command, agent } })).map((task) => task.loopName);
    assert.deepEqual([await claimed(0, 8), await claimed(2, 0), await claimed(2, 0)], [[], ["a", "b"], ["c"]]);
  });

  test("a worker claims only what its labels and machine allow", async (s) => {
    await s.create({ name: "gpu", runsOn: ["gpu", "linux"] });
    await s.create({ name: "pinned", machine: { id: "m1" } });
    await s.create({ name: "any" });
    const claimed = async (state) => (await s.claimAt(MINUTE, state)).map((task) => task.loopName);
    assert.deepEqual(await claimed({ scope: "bound", machineId: "m1" }), ["pinned"]);
    assert.deepEqual(await claimed({ labels: ["gpu"], machineId: "m2" }), ["any"]);
    assert.deepEqual(await claimed({ labels: ["linux", "gpu"] }), ["gpu"]);
  });
}

/** How a loop is found. */
export function nameCases(test: ScenarioTest): void {
  test("a name is unique among unarchived loops", async (s) => {
    const old = await s.create();
    await assert.rejects(s.create({ name: " job " }), { code: "NAME_TAKEN" });
    await s.app.archiveLoop({ id: "job" });
    const { id } = await s.create();
    assert.equal((await s.loop()).id, id);
    await assert.rejects(s.app.unarchiveLoop({ id: old.id }), { code: "NAME_TAKEN" });
    await s.app.renameLoop({ id, name: "new" });
    assert.equal((await s.app.unarchiveLoop({ id: "job" })).loop.id, old.id);
  });

  test("a loop is found by id, name or unique prefix, and a name wins", async (s) => {
    const { id } = await s.create({ name: "backup" });
    const shared = id.slice(0, 8);
    await s.create();
    for (const reference of [id, id.slice(0, 16)]) assert.equal((await s.loop(reference)).name, "backup");
    await assert.rejects(s.loop(shared), { code: "AMBIGUOUS_NAME" });
    await s.app.renameLoop({ id: "job", name: shared });
    assert.equal((await s.loop(shared)).name, shared);
    await assert.rejects(s.loop("bakcup"), { code: "LOOP_NOT_FOUND", message: /did you mean "backup"/ });
  });
}
