import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { openPostgres } from "../../adapters/store/postgres/open.ts";
import { createAgent, spent, standing, usd } from "../budgets/support.ts";
import { as, sharedCluster } from "../postgres/support.ts";
import { event, shellTemplate } from "../routes/support.ts";
import { eventually } from "../support/cli.ts";
import { HOUR, MINUTE } from "../support/fake_clock.ts";
import { FULL } from "../support/fake_worker.ts";
import { Machine } from "../support/machine.ts";
import { query } from "../support/postgres.ts";
import { every, withScenario } from "../support/scenario.ts";
import { sqliteFactory } from "../support/stores.ts";

const cluster = sharedCluster();
let database;
let tenants = 0;

/** Each opens a store with `update`, which changes its rows behind its back. */
const STORES = {
  async SQLite() {
    const opened = await sqliteFactory();
    function update(table, assignment, condition) {
      using connection = new DatabaseSync(`${opened.dataDir}/loops.sqlite`);
      return connection.prepare(`UPDATE ${table} SET ${assignment} WHERE ${condition} RETURNING id`).all();
    }
    return { ...opened, update };
  },
  async PostgreSQL() {
    database ??= await cluster().createInitializedDatabase();
    const warnings = [];
    const postgres = await openPostgres({ ...database, warn: (message) => warnings.push(message) });
    const tenantId = await database.createTenant(`damaged-${++tenants}`);
    const update = (table, assignment, condition) =>
      query(
        database.superuserDsn,
        `UPDATE ${table} SET ${assignment} WHERE tenant_id = $1 AND ${condition} RETURNING id`,
        [tenantId],
      );
    return { store: postgres.storeFor(as(tenantId)), warnings, update, close: postgres.close };
  },
};

const DAMAGE = { "cut short": "body = substr(body, 1, 30)", "of another version": "version = version + 7" };

/** Runs `body` on both stores with each kind of damage. Each damaged row must be named, once. */
function test(name, body) {
  for (const [label, factory] of Object.entries(STORES)) {
    for (const [kind, assignment] of Object.entries(DAMAGE)) {
      Deno.test(`${label}, a row ${kind}: ${name}`, () =>
        withScenario(factory, async (s) => {
          const expected = [];
          await body(s, async (table, condition = "true") => {
            const rows = await s.opened.update(table, assignment, condition);
            assert.ok(rows.length > 0, `no row of ${table} has ${condition}`);
            expected.push(...rows.map(({ id }) => `Cannot read row ${id} of table ${table}: it is damaged`));
          });
          assert.deepEqual(s.opened.warnings.map((line) => line.replace(/^Tenant \S+: /, "")).sort(), expected.sort());
        }));
    }
  }
}

const step = (id, ...dependsOn) => ({ id, dependsOn, target: { type: "command", command: "true" } });

async function createFlow(s, fields = {}) {
  const { workflow } = await s.app.createWorkflow({ name: "flow", steps: [step("a"), step("b"), step("c", "a", "b")] });
  return s.create({ target: { type: "workflow", workflowId: workflow.id }, ...fields });
}

/** A worker that is told of nothing to do does not spin. */
async function assertQuiet(s) {
  assert.deepEqual(await s.app.awaitWork({ worker: s.worker.state(), waitMs: 0 }), { ready: false });
}

test("a damaged loop holds up no other, and can be removed", async (s, damage) => {
  await s.app.setBudget({ budgets: [usd(10)], runCap: { usd: 2 } });
  const { id } = await createAgent(s, { name: "bad" });
  const [task] = await s.claimAt(MINUTE);
  await s.create();
  await damage("loops", "name = 'bad'");
  assert.equal(await s.worker.finish(task), "retry");
  await s.runAt(2 * MINUTE);
  await assertQuiet(s);
  await s.app.deleteLoop({ id });
  assert.deepEqual(await standing(s), [2, 0]);
  assert.equal(await s.worker.finish(task), "stale_claim");
  await s.create({ name: "bad" });
});

test("a damaged queued run is abandoned, and its loop goes on", async (s, damage) => {
  await s.create({ maxAttempts: 2 });
  await s.claimAt(MINUTE, FULL);
  await damage("runs");
  assert.deepEqual(await s.worker.claim(), []);
  await assertQuiet(s);
  assert.match((await s.app.recoverLeases({})).abandoned[0].error, /^The record of run \w+ was damaged$/);
  await s.runAt(2 * MINUTE);
  await s.assertHistory(["1 abandoned", "2 succeeded"]);
});

test("a damaged run that waits for its turn lets those behind it go", async (s, damage) => {
  await s.create({ overlap: "queue" });
  const [first] = await s.claimAt(MINUTE);
  await s.claimAt(2 * MINUTE);
  await damage("runs", "waits = 'parked'");
  await s.worker.finish(first);
  await s.app.recoverLeases({});
  await assertQuiet(s);
  await s.runAt(3 * MINUTE);
  await s.assertHistory(["1 succeeded", "2 abandoned", "3 succeeded"]);
});

test("a damaged running agent keeps its turn until its lease ends, and is then charged its cap", async (s, damage) => {
  await createAgent(s, { schedule: every(HOUR), budgets: [usd(10)], runCap: { usd: 2 } });
  const [task] = await s.claimAt(HOUR);
  await damage("runs");
  assert.equal(await s.worker.finish(task, spent(1)), "stale_claim");
  assert.deepEqual(await s.app.recoverLeases({}), { abandoned: [] });
  s.clock.set(HOUR + task.leaseMs);
  await s.app.recoverLeases({});
  assert.deepEqual(await standing(s, "job"), [2, 0]);
  await s.runAt(2 * HOUR, spent(1));
  await s.assertHistory(["60 abandoned", "120 succeeded"]);
});

for (const [which, condition] of Object.entries({ "own run": "depth = 0", "steps": "depth = 1", "runs": "true" })) {
  test(`a workflow whose ${which} met damage is abandoned whole, and its loop goes on`, async (s, damage) => {
    await createFlow(s, { schedule: every(HOUR) });
    const [a] = await s.claimAt(HOUR);
    await damage("runs", condition);
    assert.notEqual(await s.worker.finish(a), "accepted");
    s.warnings.length = 0;
    s.clock.set(HOUR + a.leaseMs);
    // The first round may only come upon the workflow's run, by way of its steps.
    for (const _round of [1, 2]) await s.app.recoverLeases({});
    assert.deepEqual((await s.worker.exchange()).stop, [...s.worker.held.keys()]);
    s.worker.held.clear();
    for (let tasks; (tasks = await s.claimAt(2 * HOUR)).length > 0;) {
      for (const one of tasks) await s.worker.finish(one);
    }
    await s.assertHistory(["60 abandoned", "120 succeeded"]);
    const [{ id }] = await s.runs();
    assert.equal((await s.app.getRun({ id })).run.status, "abandoned");
    assert.equal((await s.app.getRun({ id: a.runId })).run.status, "abandoned");
  });
}

test("a damaged workflow fails its runs", async (s, damage) => {
  await createFlow(s);
  await damage("workflows");
  assert.deepEqual(await s.claimAt(MINUTE), []);
  await s.assertHistory(["1 failed"]);
});

test("a damaged ledger loses no result, and starts no agent until budgets are set again", async (s, damage) => {
  await s.app.setBudget({ budgets: [usd(10)] });
  await createAgent(s);
  const [task] = await s.claimAt(MINUTE);
  await damage("ledgers");
  assert.equal(await s.worker.finish(task, spent(1)), "accepted");
  assert.deepEqual(await s.claimAt(2 * MINUTE), []);
  assert.match((await s.runs()).at(-1).error, /was damaged.*loops budget set/);
  assert.equal((await s.app.releaseHolds({})).lost, true);
  await s.app.setBudget({ budgets: [usd(10)] });
  await s.runAt(3 * MINUTE, spent(1));
  await s.assertHistory(["1 succeeded", "2 budget", "3 succeeded"]);
});

test("a runner whose row is damaged joins again", async (s, damage) => {
  const runner = s.over(s.store, { actor: { id: "r", runner: { labels: [], claimScope: "fleet" } } });
  const announce = () => runner.announceRunner({ runnerId: "r", hostname: "h", capacity: FULL.free });
  await announce();
  await damage("runners");
  await announce();
  assert.partialDeepStrictEqual((await s.app.listRunners({})).runners, [{ id: "r", online: true }]);
});

test("damaged alert settings and deliveries keep no other alert from going", async (s, damage) => {
  await s.app.setAlertDefaults({ remindEveryMs: HOUR });
  await s.create({ name: "first", notify: ["https://first.example/hook"] });
  await s.runAt(MINUTE, { exitCode: 1 });
  await s.app.pauseLoop({ id: "first" });
  await damage("alert_deliveries");
  await damage("alert_settings");
  await s.create({ notify: ["https://second.example/hook"] });
  await s.runAt(2 * MINUTE, { exitCode: 1 });
  const { parcels } = await s.over(s.store, { host: {} }).exchangeAlerts({ free: 4 });
  assert.deepEqual(parcels.map(({ target }) => target), ["https://second.example/hook"]);
  assert.equal((await s.store.lookUp("alertSettings", "tenant")).record, undefined);
  await s.app.setAlertDefaults({ remindEveryMs: 2 * HOUR });
  assert.equal((await s.app.getAlertDefaults({})).defaults.remindEveryMs, 2 * HOUR);
});

/** Sends three events to a route with one place, and returns the first one's task. */
async function fillRoute(s) {
  await s.app.importTemplate(shellTemplate("plain", { work: "true" }));
  await s.app.saveRoute({ name: "ci", template: "plain", projectPath: "/src/a", maxActive: 1 });
  for (const id of ["a", "b", "c"]) await s.app.sendEvent({ name: "ci", ...event(id) });
  return (await s.worker.claim())[0];
}

/** Runs all that can run, and returns the events that did. */
async function drainRoute(s, first) {
  const events = [];
  await s.worker.finish(first);
  for (let round = 0; round < 8; round++) {
    for (const task of await s.worker.claim()) events.push(task.target.env.EVENT), await s.worker.finish(task);
  }
  return events;
}

const OF_EVENT_B = `body LIKE '%"subjectRef":"b"%'`;
const ROUTE_DAMAGE = {
  "a waiting item": ["work_items", OF_EVENT_B, ["c"]],
  "a running item": ["work_items", "status IN ('admitted', 'running')", ["b", "c"]],
  "an event": ["invocations", OF_EVENT_B, ["c"]],
  "a template": ["templates", "true", []],
  "a route": ["routes", "true", []],
};
for (const [what, [table, condition, survivors]] of Object.entries(ROUTE_DAMAGE)) {
  test(`damage to ${what} holds up no loop, and no event that does not need it`, async (s, damage) => {
    const first = await fillRoute(s);
    await damage(table, condition);
    assert.deepEqual(await drainRoute(s, first), survivors);
    await assertQuiet(s);
    await s.create();
    await s.runAt(MINUTE);
  });
}

test("without the routes' counts no event is admitted, and its sender hears why", async (s, damage) => {
  const first = await fillRoute(s);
  await damage("loops", "id = 'route-counts'");
  assert.deepEqual(await drainRoute(s, first), []);
  await assertQuiet(s);
  assert.match(s.warnings.splice(0).join(), /its counts is damaged/);
  await assert.rejects(s.app.sendEvent({ name: "ci", ...event("d") }), /its counts is damaged/);
  await s.create();
  await s.runAt(MINUTE);
  s.warnings.length = 0;
});

Deno.test("a daemon goes on past damaged rows, and the commands find and clear them", async () => {
  await using machine = new Machine();
  const { id } = await machine.create("bad", "true", "--every", "200ms");
  await machine.create("job", "true", "--every", "200ms");
  await machine.text(["run-now", "job", "--schedule"]);
  await machine.text(["budget", "set", "5usd/day"]);
  using connection = new DatabaseSync(`${machine.dataDir}/loops.sqlite`);
  connection.exec(`UPDATE loops SET body = '{' WHERE name = 'bad';
    UPDATE runs SET body = '{'; UPDATE ledgers SET body = '{'`);
  assert.equal((await machine.run(["doctor"])).code, 1);
  await machine.startDaemon();
  assert.match(await machine.text(["budget"]), /shared budgets was damaged/);
  await eventually(
    "the write-off",
    () => machine.lines("data/daemon.log").some((line) => /job: The record/.test(line)),
  );
  await machine.untilRun("job", "succeeded");
  await machine.text(["remove", id]);
  assert.doesNotMatch(await machine.text(["budget", "set", "5usd/day"]), /damaged/);
  await machine.text(["doctor"]);
});
