import assert from "node:assert/strict";
import { draftWithOpenRuns } from "../../core/loops/change.ts";
import { arrive } from "../../core/loops/held.ts";
import { MINUTE, START_MS } from "../support/fake_clock.ts";

const at = (minutes) => new Date(START_MS + minutes * MINUTE).toISOString();

async function arrived({ store, clock }, { id }, activate = false) {
  const [loop] = await store.get("loops", [id]);
  const draft = await draftWithOpenRuns(store, loop, clock.now());
  arrive(draft, { activate });
  assert.deepEqual(await store.commit([draft.decision()]), [true]);
}

/** Loops that arrive from elsewhere. */
export function heldTests(test) {
  test("a held loop starts nothing, says so, and owes nothing once activated", async (s) => {
    const loop = await s.create();
    await s.app.runNow({ id: "job", mode: "schedule" });
    await arrived(s, loop);
    assert.deepEqual(await s.claimAt(5.5 * MINUTE), []);
    assert.partialDeepStrictEqual(await s.loop(), { status: "paused", held: true });
    assert.match((await s.app.explainLoop({ id: "job" })).reasons.join(), /held.*loops activate/);
    assert.deepEqual(await s.app.activateLoops({}), { loops: [{ id: loop.id, name: "job", status: "active" }] });
    assert.equal((await s.loop()).held, undefined);
    await s.runAt(5.5 * MINUTE);
    await s.runAt(6 * MINUTE);
    await s.assertHistory(["manual succeeded", "6 succeeded"]);
  });

  test("activation leaves alone what was paused, before or after it arrived", async (s) => {
    const [before, after] = [await s.create({ name: "before" }), await s.create({ name: "after" })];
    await s.app.pauseLoop({ id: "before" });
    await arrived(s, before, true);
    await arrived(s, after);
    await s.app.pauseLoop({ id: "after" });
    assert.deepEqual(await s.app.activateLoops({}), { loops: [] });
    assert.equal((await s.app.countLoops({ status: "paused" })).count, 2);
  });

  test("activation selects by name or label, and ends a loop whose time has passed", async (s) => {
    await arrived(s, await s.create({ name: "named" }));
    await arrived(s, await s.create({ name: "expiring", labels: ["old"], expiresAt: at(2) }));
    await arrived(s, await s.create({ name: "once", labels: ["old"], schedule: { type: "once", at: at(1) } }));
    s.clock.set(10 * MINUTE);
    const activate = async (input) =>
      (await s.app.activateLoops(input)).loops.map((l) => `${l.name} ${l.status}`).sort();
    assert.deepEqual(await activate({ labels: ["old"] }), ["expiring expired", "once stopped"]);
    assert.deepEqual(await activate({ ids: ["named", "named"] }), ["named active"]);
  });
}
