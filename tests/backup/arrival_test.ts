import assert from "node:assert/strict";
import { receiveRestored } from "../../core/loops/restored.ts";
import { HOUR, MINUTE } from "../support/fake_clock.ts";
import { scenarioTests } from "../support/scenario.ts";
import { sqliteFactory } from "../support/stores.ts";

const test = scenarioTests("after a restore", sqliteFactory);
const receive = (s, activate = false) =>
  receiveRestored({ store: s.store, clock: s.clock, actor: { id: "owner" }, warn: assert.fail }, { activate });

async function routeTwo(s) {
  const settings = { projectPath: "/project", maxActive: 1, worktreeMode: "off" };
  for (const id of ["first", "second"]) await s.app.routeEvent({ event: { id, type: "t", source: "s" }, settings });
}
const itemStatuses = async (s) => (await s.app.listWorkItems({})).workItems.map(({ status }) => status).sort();
const claimAgents = (s, ms) => s.claimAt(ms, { free: { command: 9, agent: 9 } });

test("a retry waits for activation, and the time between owes nothing", async (s) => {
  await s.create({ maxAttempts: 2, retryDelayMs: 1000, catchUp: "all" });
  await s.runAt(MINUTE, { exitCode: 1 });
  assert.deepEqual(await receive(s), { held: 1, active: 0, heldItems: 0, cancelledRuns: 0 });
  assert.deepEqual(await s.claimAt(HOUR + 1), []);
  assert.equal((await receive(s, true)).active, 1);
  await s.runAt(HOUR + 2);
  await s.assertHistory(["1 failed", "1#2 succeeded"]);
});

test("an admitted work item waits for activation", async (s) => {
  await routeTwo(s);
  assert.deepEqual(await receive(s), { held: 0, active: 0, heldItems: 2, cancelledRuns: 0 });
  assert.deepEqual(await claimAgents(s, HOUR), []);
  assert.deepEqual(await itemStatuses(s), ["admitted", "deferred"]);
  assert.deepEqual(await s.app.activateLoops({}), { loops: [] });
  assert.equal((await claimAgents(s, HOUR)).length, 1);
});

test("the place that a cancelled work item frees is not filled until activation", async (s) => {
  await routeTwo(s);
  assert.equal((await claimAgents(s, 0)).length, 1);
  s.worker.held.clear();
  assert.equal((await receive(s)).cancelledRuns, 1);
  for (const ms of [HOUR, 2 * HOUR]) assert.deepEqual(await claimAgents(s, ms), []);
  assert.deepEqual(await itemStatuses(s), ["cancelled", "deferred"]);
  await s.app.activateLoops({});
  assert.equal([...await claimAgents(s, 2 * HOUR), ...await claimAgents(s, 2 * HOUR)].length, 1);
});
