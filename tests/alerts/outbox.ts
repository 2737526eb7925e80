import assert from "node:assert/strict";
import { claimParcels } from "../../core/alerts/claim.ts";
import { newDelivery } from "../../core/alerts/delivery.ts";
import { KEPT_FINISHED, trimOutbox } from "../../core/alerts/outbox.ts";
import { reportSent } from "../../core/alerts/report.ts";
import { put } from "../../core/records.ts";
import { at, DAY, MINUTE, SECOND } from "../support/fake_clock.ts";
import type { Scenario, ScenarioTest } from "../support/scenario.ts";
import { FAIL, HOOK } from "./policy.ts";

const AWAY = { kind: "away", error: "The receiver answered 503" };
const everywhere = () => true;
const contextOf = ({ store, clock, warnings }: Scenario) => ({
  store,
  clock,
  actor: { id: "courier" },
  warn: (message) => warnings.push(message),
});

async function claim(s: Scenario, store = s.store) {
  const parcels = [];
  for (let more = true; more;) {
    const claimed = await claimParcels({ ...contextOf(s), store }, everywhere, 32);
    parcels.push(...claimed.parcels);
    more = claimed.more;
  }
  return parcels;
}

const report = (s: Scenario, { id, token }, failure?) => reportSent(contextOf(s), everywhere, [{ id, token, failure }]);
const listed = async (s: Scenario, status?) => (await s.app.listAlerts({ status, limit: 1000 })).deliveries;
const details = (parcels) => parcels.flatMap(({ alerts }) => alerts.map(({ detail }) => detail));

/** Queues alerts whose details count from 0. */
async function queue(s: Scenario, target: string, count: number, event = "missed") {
  const rows = Array.from(
    { length: count },
    (_, n) => newDelivery(target, { event, detail: `${n}` }, undefined, s.clock.now()),
  );
  await s.store.commit([rows.map((row) => put("deliveries", row))]);
}

function retryTests(test: ScenarioTest): void {
  test("a delivery backs off, keeps its place before later ones, and holds up no other target", async (s) => {
    await queue(s, HOOK, 2);
    let nowMs = 0;
    for (const waitMs of [SECOND, 2 * SECOND, 4 * SECOND]) {
      const parcels = await claim(s);
      assert.deepEqual(details(parcels), ["0"]);
      await report(s, parcels[0], AWAY);
      s.clock.set((nowMs += waitMs) - 1);
      assert.deepEqual(await claim(s), []);
      s.clock.set(nowMs);
    }
    await report(s, (await claim(s))[0], { ...AWAY, pauseMs: MINUTE });
    assert.equal((await listed(s))[1].nextAttemptAt, at(nowMs + MINUTE));
    await queue(s, `${HOOK}/other`, 1);
    const [other] = await claim(s);
    assert.equal(other.target, `${HOOK}/other`);
    await report(s, other);
    s.clock.set(nowMs + MINUTE);
    await report(s, (await claim(s))[0]);
    assert.deepEqual(details(await claim(s)), ["1"]);
  });

  test("an alert whose courier died is claimed again, and the dead one's word no longer counts", async (s) => {
    await queue(s, HOOK, 1);
    const [first] = await claim(s);
    assert.deepEqual(await claim(s), []);
    s.clock.set(MINUTE);
    const [second] = await claim(s);
    assert.deepEqual(second.alerts, first.alerts);
    await report(s, first, { kind: "refused", error: "late" });
    await report(s, second);
    assert.deepEqual((await listed(s)).map(({ status, attempts }) => [status, attempts]), [["delivered", 2]]);
    assert.doesNotMatch(JSON.stringify(await s.store.all("deliveries")), /s3cret/);
  });

  test("a delivery is given up after a day or seven rejections, and can be queued again", async (s) => {
    await queue(s, HOOK, 1);
    for (let tries = 1; tries <= 7; tries++) {
      assert.equal((await listed(s, "failed")).length, 0);
      s.clock.set(tries * MINUTE);
      await report(s, (await claim(s))[0], { kind: "rejected", error: "The receiver answered 404" });
    }
    assert.deepEqual(await s.app.retryAlerts({}), { retried: 1 });
    await report(s, (await claim(s))[0], AWAY);
    s.clock.set(2 * DAY);
    await report(s, (await claim(s))[0], AWAY);
    assert.equal((await listed(s, "failed")).length, 1);
    const warnings = s.warnings.splice(0);
    assert.equal(warnings.length, 2);
    assert.doesNotMatch(warnings.join(), /s3cret/);
  });
}

function crowdTests(test: ScenarioTest): void {
  test("a storm reaches a reader as digests, and rivals send each alert once and in order", async (s) => {
    await queue(s, `slack:${HOOK}`, 350);
    const rival = await s.opened.second();
    const sent = [];
    for (let round = 0; round < 4; round++) {
      const parcels = (await Promise.all([claim(s), claim(s, rival)])).flat();
      assert.equal(parcels.length, 1);
      sent.push(...details(parcels));
      await report(s, parcels[0]);
    }
    assert.deepEqual(sent, Array.from({ length: 350 }, (_, n) => `${n}`));
    assert.deepEqual(await listed(s, "pending"), []);
  });

  test("pings of success that have piled up are one ping, and leave no record", async (s) => {
    await queue(s, `ping:${HOOK}`, 5, "succeeded");
    await report(s, (await claim(s))[0]);
    assert.deepEqual(await listed(s), []);
  });

  test("the outbox stays within its bounds, and goes on with what is left", async (s) => {
    await queue(s, HOOK, KEPT_FINISHED + 20);
    await claim(s);
    await trimOutbox(contextOf(s), 3);
    assert.equal((await s.store.all("deliveries")).length, KEPT_FINISHED + 3);
    assert.match((await listed(s, "failed"))[0].error, /3 newer alerts were waiting/);
    assert.deepEqual(details(await claim(s)), [`${KEPT_FINISHED + 17}`]);
  });

  test("a runner gets the commands of its own loops, and never a URL", async (s) => {
    await s.create({ notify: [HOOK, "command:page"], runsOn: ["gpu"] });
    await s.worker.finish((await s.claimAt(MINUTE, { labels: ["gpu"] }))[0], FAIL);
    const offered = async (labels) => {
      const app = s.over(s.store, { actor: { id: "runner", runner: { labels, claimScope: "fleet" } } });
      return (await app.exchangeAlerts({ free: 10, labels: ["gpu"] })).parcels.map(({ target }) => target);
    };
    assert.deepEqual(await offered([]), []);
    assert.deepEqual(await offered(["gpu"]), ["command:page"]);
  });
}

/** How alerts leave the outbox. */
export function outboxTests(test: ScenarioTest): void {
  for (const group of [retryTests, crowdTests]) group(test);
}
