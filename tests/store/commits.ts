import assert from "node:assert/strict";
import { newId } from "../../core/ids.ts";
import { nextVersion, put, remove } from "../../core/records.ts";
import { MINUTE, START_MS } from "../support/fake_clock.ts";
import { FULL } from "../support/fake_worker.ts";
import { every, type Scenario, type ScenarioTest } from "../support/scenario.ts";

const stored = async (s: Scenario, name: string) => (await s.store.get("loops", [(await s.create({ name })).id]))[0];
const describe = (loop, description: string) => put("loops", { ...nextVersion(loop), description });
const copy = (record, fields = {}) => ({ ...record, id: newId(START_MS), version: 1, ...fields });

/** What `commit` promises. */
export function commitCases(test: ScenarioTest): void {
  test("one decision's changes win or lose together", async (s) => {
    const [a, b] = [await stored(s, "a"), await stored(s, "b")];
    assert.deepEqual(await s.store.commit([[describe(b, "first")]]), [true]);
    const stale = [describe(a, "lost"), put("loops", copy(a, { name: "c" })), describe(b, "lost")];
    const duplicate = [describe(a, "lost"), put("loops", copy(a, { name: "b" }))];
    assert.deepEqual(await s.store.commit([stale, duplicate]), [false, false]);
    assert.deepEqual(await s.store.get("loops", [a.id]), [a]);
    assert.equal((await s.loop("b")).description, "first");
    assert.deepEqual(await s.app.countLoops({}), { count: 2 });
  });

  test("of two decisions on one version the first wins, in a batch or across connections", async (s) => {
    const [a, b] = [await stored(s, "a"), await stored(s, "b")];
    assert.deepEqual(await s.store.commit([[describe(a, "1")], [describe(a, "2")], [remove("loops", a)]]), [
      true,
      false,
      false,
    ]);
    const stores = [s.store, await s.opened.second(), await s.opened.second()];
    const won = (await Promise.all(stores.map((store, index) => store.commit([[describe(b, `${index}`)]])))).flat();
    assert.equal(won.filter(Boolean).length, 1);
    assert.equal((await s.loop("b")).description, `${won.indexOf(true)}`);
  });

  test("a decision that breaks a unique key does not fail its batch", async (s) => {
    const a = await stored(s, "a");
    const decisions = ["b", "a", "c", "c", "d"].map((name) => [put("loops", copy(a, { name }))]);
    const won = await s.store.commit([...decisions, [put("loops", { ...a, name: "same id" })], [describe(a, "kept")]]);
    assert.deepEqual(won, [true, false, true, false, true, false, true]);
    assert.deepEqual((await s.app.listLoops({})).loops.map((loop) => loop.name).sort(), ["a", "b", "c", "d"]);
  });

  test("a slot and attempt has one record, and a run needs its loop", async (s) => {
    await s.create();
    const [run] = await s.store.get("runs", [(await s.runAt(MINUTE)).runId]);
    const variants = [{}, { attempt: 2 }, { trigger: "manual" }, { trigger: "manual" }, { loopId: newId(START_MS) }];
    const won = await s.store.commit(variants.map((fields) => [put("runs", copy(run, fields))]));
    assert.deepEqual(won, [false, true, true, true, false]);
  });

  test("commits asked for together each get their own answers", async (s) => {
    const [a, b] = [await stored(s, "a"), await stored(s, "b")];
    const answers = await Promise.all([
      s.store.commit([[describe(a, "1")], [describe(nextVersion(b), "ahead")]]),
      s.store.commit([]),
      s.store.commit([[remove("loops", b)]]),
    ]);
    assert.deepEqual(answers, [[true, false], [], [true]]);
  });

  test("racing writers lose no update, and one gets a contested name", async (s) => {
    const apps = [s.app, (await s.rival()).app, (await s.rival()).app];
    const definition = { name: "job", schedule: every(MINUTE), target: { type: "command", command: "true" } };
    const outcomes = await Promise.all(
      apps.map((app) => app.createLoop(definition).then(() => "ok", ({ code }) => code)),
    );
    assert.deepEqual(outcomes.sort(), ["NAME_TAKEN", "NAME_TAKEN", "ok"]);
    const labels = [..."abcdefghi"];
    await Promise.all(
      labels.map((label, index) => apps[index % 3].labelLoop({ id: "job", mode: "add", labels: [label] })),
    );
    assert.deepEqual((await s.loop()).labels.toSorted(), labels);
  });
}

/** Writes that are safe to repeat. */
export function requestCases(test: ScenarioTest): void {
  const input = { id: "job", mode: "schedule" } as const;

  test("a repeated request gets the first answer until it is forgotten", async (s) => {
    await s.create();
    const apps = [s.app, s.app, (await s.rival()).app];
    const answers = await Promise.all(apps.map((app) => app.runNow(input, { requestId: "r" })));
    await s.store.forgetRequests(START_MS);
    answers.push(await s.app.runNow(input, { requestId: "r" }));
    for (const answer of answers) assert.deepEqual(answer, answers[0]);
    await s.assertHistory(["manual queued"]);
    await s.store.forgetRequests(START_MS + 1);
    assert.notEqual((await s.app.runNow(input, { requestId: "r" })).run.id, answers[0].run.id);
  });

  test("a request id belongs to one caller and one capability", async (s) => {
    await s.create();
    await s.app.runNow(input, { requestId: "r" });
    await s.over(s.store, { actor: { id: "other" } }).runNow(input, { requestId: "r" });
    await s.assertHistory(["manual queued", "manual queued"]);
    const remove = () => s.app.deleteLoop({ id: "job" }, { requestId: "r" });
    assert.deepEqual([await remove(), await remove()], [{ deleted: true }, { deleted: true }]);
    assert.deepEqual(await s.app.countLoops({}), { count: 0 });
  });
}

/** The fake clock never fires a backstop, so only the store can end these waits. */
export function wakeCases(test: ScenarioTest): void {
  const woken = async (wait: (signal: AbortSignal) => Promise<unknown>, cause: () => Promise<unknown>) => {
    const signal = AbortSignal.timeout(30_000);
    const waiting = wait(signal);
    // Lets the wait take its first look, so that what ends it is the wake-up.
    await new Promise((resolve) => setTimeout(resolve, 30));
    await cause();
    const answer = await waiting;
    assert.ok(!signal.aborted, "the store woke nobody");
    return answer;
  };

  test("another connection's commit wakes a watcher of loops", async (s) => {
    const other = await s.opened.second();
    let unwatch = () => {};
    const watch = (signal: AbortSignal) =>
      new Promise<void>((resolve) => {
        unwatch = other.watch(["loops"], resolve);
        signal.onabort = () => resolve();
      });
    await woken(watch, () => s.create()).finally(() => unwatch());
  });

  test("a worker is woken for a queued run and for a cancel, and a reader for a result", async (s) => {
    await s.create();
    const rival = await s.rival();
    const awaitWork = (overrides) => (signal) =>
      rival.app.awaitWork({ worker: rival.state(overrides), waitMs: MINUTE }, { signal });
    assert.deepEqual(await woken(awaitWork({}), () => s.app.runNow({ id: "job", mode: "schedule" })), { ready: true });
    const [task] = await rival.claim();
    assert.deepEqual(await woken(awaitWork(FULL), () => s.app.cancelRuns({ id: "job" })), { ready: true });
    const follow = (signal) => s.app.getRun({ id: task.runId, waitMs: MINUTE }, { signal });
    const ended = await woken(follow, () => rival.finish(task, { ending: "aborted" }));
    assert.partialDeepStrictEqual(ended, { run: { status: "cancelled" } });
  });
}
