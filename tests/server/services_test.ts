import assert from "node:assert/strict";
import { createApplication } from "../../core/application.ts";
import { Reachability } from "../../core/runners/reachability.ts";
import { MIN_LOOK_GAP_MS, Scheduler } from "../../core/runners/scheduler.ts";
import { Upkeep } from "../../core/runners/upkeep.ts";
import { eventually } from "../support/cli.ts";
import { at, DAY, FakeClock, MINUTE, SECOND, START_MS } from "../support/fake_clock.ts";
import { sqliteFactory } from "../support/stores.ts";
import { inParallel, shell, workerState } from "./deployment.ts";

/** A server's services on a fake clock, over one real store for each tenant. */
async function services(...tenantIds) {
  const clock = new FakeClock();
  const reachability = new Reachability(clock);
  const opened = Object.fromEntries(await Promise.all(tenantIds.map(async (id) => [id, await sqliteFactory()])));
  const state = { warnings: [], served: [], failing: new Set(), looks: 0, notify: () => {} };
  const warn = (message) => state.warnings.push(message);
  const contextFor = (id) => {
    state.served.push(id);
    if (state.failing.has(id)) throw new Error("broken");
    return { store: opened[id].store, clock, warn, actor: { id: "test" }, reachableSince: () => reachability.since() };
  };
  const tenants = {
    async dueTenants(now) {
      state.looks++;
      if (state.failing.has("database")) throw new Error("refused");
      const wakes = await Promise.all(
        tenantIds.map(async (id) => await opened[id].store.work.nextWakeAt() ?? Infinity),
      );
      return { tenantIds: tenantIds.filter((_, index) => wakes[index] <= now), nextAt: Math.min(...wakes) };
    },
    tenantsNeedingUpkeep: () => Promise.resolve(tenantIds),
    watchAll: (_, listener) => (state.notify = listener, () => {}),
  };
  const service = { tenants, clock, reachability, contextFor, warn };
  const app = (id) => createApplication(contextFor(id));
  return Object.assign(state, {
    clock,
    app,
    scheduler: new Scheduler(service),
    upkeep: new Upkeep(service),
    once: (id, name, ms, options?) =>
      app(id).createLoop({ name, schedule: { type: "once", at: at(ms) }, target: shell("true") }, options),
    runs: async (id, status?) => (await app(id).countRuns({ status })).count,
    [Symbol.asyncDispose]: () => Promise.all(Object.values(opened).map(({ close }) => close())),
  });
}

Deno.test("a tenant with many due loops gets one pass, after the others", async () => {
  await using s = await services("big", "small");
  await inParallel(300, (index) => s.once("big", `job-${index}`, 0));
  await s.once("small", "job", 0);
  assert.equal(await s.scheduler.round(), START_MS);
  assert.deepEqual([await s.runs("big"), await s.runs("small")], [256, 1]);
  await s.once("small", "second", 0);
  s.served.length = 0;
  await s.scheduler.round();
  assert.deepEqual(s.served, ["small", "big"]);
  assert.equal(await s.runs("big"), 300);
});

Deno.test("a failing tenant or database is reported once, and stops nothing", async () => {
  await using s = await services("bad", "good");
  await Promise.all([s.once("bad", "job", 0), s.once("good", "job", 0)]);
  for (const [second, failing] of ["database", "database", "bad", "bad", "none"].entries()) {
    s.failing = new Set([failing]);
    s.clock.set(second * SECOND);
    assert.ok(await s.scheduler.round() > s.clock.now());
    assert.equal(await s.runs("good"), second < 2 ? 0 : 1);
  }
  assert.equal(await s.runs("bad"), 1);
  assert.deepEqual(s.warnings.map((line) => line.split(";")[0]), [
    "The database is away",
    "The database is back",
    "Cannot schedule tenant bad",
    "Tenant bad is scheduled again",
  ]);
});

Deno.test("the scheduler sleeps until the next slot, and a burst of changes costs one look", async () => {
  await using s = await services("a");
  const settle = () => new Promise((resolve) => setImmediate(resolve));
  const stop = new AbortController();
  const running = s.scheduler.run(stop.signal);
  await s.once("a", "job", SECOND);
  for (let change = 0; change < 100; change++) await settle().then(s.notify);
  assert.equal(s.looks, 1);
  for (const [ms, looks] of [[MIN_LOOK_GAP_MS, 2], [SECOND - 1, 2], [SECOND, 3]]) {
    s.clock.set(ms);
    await settle();
    assert.equal(s.looks, looks);
  }
  await eventually("the run", () => s.runs("a"));
  stop.abort();
  await running;
});

Deno.test("upkeep recovers an expired lease, but not in the first minute after an outage", async () => {
  await using s = await services("bad", "a");
  await s.once("a", "job", 0, { requestId: "first" });
  await s.scheduler.round();
  await s.app("a").exchangeWork({ worker: workerState("w", 1) });
  s.failing.add("bad");
  for (let ms = 0; ms <= MINUTE; ms += 5 * SECOND) {
    assert.equal(await s.runs("a", "running"), 1);
    s.clock.set(10 * MINUTE + ms);
    await s.scheduler.round();
    await s.upkeep.round();
  }
  assert.equal(await s.runs("a", "abandoned"), 1);

  const repeat = async () => (await s.once("a", "other", 2 * DAY, { requestId: "first" })).loop.name;
  assert.equal(await repeat(), "job");
  s.clock.set(DAY + 1);
  await s.upkeep.round();
  assert.equal(await repeat(), "other");
});
