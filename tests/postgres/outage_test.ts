import assert from "node:assert/strict";
import { openPostgres } from "../../adapters/store/postgres/open.ts";
import { openPool, rowsOf } from "../../adapters/store/postgres/pool.ts";
import { nextVersion, put } from "../../core/records.ts";
import { authorize } from "../../core/tenancy/authorize.ts";
import { eventually } from "../support/cli.ts";
import { query } from "../support/postgres.ts";
import { openRelay } from "../support/relay.ts";
import { as, serve, sharedCluster } from "./support.ts";

const cluster = sharedCluster();

const unreachable = (dsn) => (error) => {
  assert.equal(error.code, "STORAGE_UNREACHABLE", error.message);
  const { password, username, port } = new URL(dsn);
  for (const part of [password, username, port]) assert.ok(!error.message.includes(part), error.message);
  return true;
};
const works = (call) => eventually("the database", () => call().then(() => true, () => false));

for (const mode of ["fast", "immediate"]) {
  Deno.test(`it fails cleanly through a ${mode} restart, then works and wakes its waiters`, async () => {
    await using db = await serve(cluster());
    const s = await db.scenario("a");
    const { id } = await s.create();
    const token = await db.createKey({ tenant: "a", principal: "p", role: "admin" });
    const wakes = { tenant: 0, all: 0 };
    s.store.watch(["queue"], () => wakes.tenant++);
    db.service.watchAll(["queue"], () => wakes.all++);

    const midway = s.store.reserving(async (store) => {
      const [loop] = await store.get("loops", [id]);
      await cluster().halt(mode);
      return store.commit([[put("loops", nextVersion(loop))]]);
    });
    await assert.rejects(midway, unreachable(db.runtimeDsn));
    await assert.rejects(s.loop(), unreachable(db.runtimeDsn));
    await assert.rejects(s.create({ name: "other" }), unreachable(db.runtimeDsn));
    await assert.rejects(openPostgres({ ...db, warn: assert.fail }), unreachable(db.runtimeDsn));
    assert.equal((await db.service.readiness()).code, "storage_unreachable");
    const gate = { keys: db.service.keys, signingKey: db.signingKey, now: Date.now() };
    const call = { access: "read", operation: "listLoops", requestId: "r" };
    await assert.rejects(authorize(gate, { ...call, token }), { code: "AUTH_UNAVAILABLE" });
    await assert.rejects(authorize(gate, { ...call, token: "x" }), { code: "AUDIT_UNAVAILABLE" });

    await cluster().start();
    await eventually("a wake-up", () => wakes.tenant > 0 && wakes.all > 0);
    await eventually("readiness", async () => (await db.service.readiness()).ready);
    assert.equal((await s.store.get("loops", [id]))[0].version, 1);
  });
}

Deno.test("a silent connection times out, its locks are freed, and the store recovers", async () => {
  await using db = await serve(cluster());
  const s = await db.scenario("a");
  const { id } = await s.create();
  await using network = await openRelay(db.runtimeDsn);
  const service = await openPostgres({ ...db, runtimeDsn: network.url, timeoutMs: 1000, warn: assert.fail });
  try {
    const store = service.storeFor(as(s.tenantId));
    const midway = store.reserving(async (held) => {
      const [loop] = await held.get("loops", [id]);
      await store.all("runners");
      network.silent = true;
      const [ready] = await Promise.all([
        service.readiness(),
        assert.rejects(store.all("runners"), unreachable(network.url)),
        assert.rejects(held.commit([[put("loops", nextVersion(loop))]]), unreachable(network.url)),
        s.app.pauseLoop({ id }),
      ]);
      return ready.code;
    });
    assert.equal(await midway, "storage_unreachable");
    network.silent = false;
    await works(() => s.over(store).resumeLoop({ id }));
  } finally {
    await service.close();
  }
});

Deno.test("a deadlock is retried, in a read or in a commit", async () => {
  await using db = await serve(cluster());
  const s = await db.scenario("a");
  const [first, second] = [(await s.create({ name: "1" })).id, (await s.create({ name: "2" })).id];
  const lock = (id) => ["SELECT FROM loops WHERE id = $1 FOR UPDATE", [id]];
  const renew = async (store, ids) =>
    store.commit([(await s.store.get("loops", ids)).map((l) => put("loops", nextVersion(l)))]);
  const victims = [
    () => s.store.reserving(async (store) => (await store.get("loops", [first, second]), renew(store, [first]))),
    () => renew(s.store, [first, second]),
  ];
  await using rival = openPool(db.superuserDsn, { max: 1, connection: { deadlock_timeout: "1min" } });
  for (const victim of victims) {
    await rowsOf(rival, ["BEGIN"], lock(second));
    const outcome = victim();
    await eventually(
      "the wait",
      async () => (await query(db.superuserDsn, "SELECT FROM pg_locks WHERE NOT granted")).length,
    );
    await rowsOf(rival, lock(first), ["COMMIT"]);
    assert.deepEqual(await outcome, [true]);
  }
});

Deno.test("a commit wakes other servers' watchers of its tenant and topics only", async () => {
  await using db = await serve(cluster());
  const [a, b] = [await db.scenario("a"), await db.scenario("b")];
  const other = await openPostgres({ ...db, warn: assert.fail });
  try {
    const heard = [];
    other.storeFor(as(a.tenantId)).watch(["loops"], () => heard.push("a loops"));
    other.storeFor(as(a.tenantId)).watch(["queue"], () => heard.push("a queue"));
    other.storeFor(as(b.tenantId)).watch(["loops"], () => heard.push("b loops"));
    other.watchAll(["loops"], () => heard.push("all"));
    await a.create();
    await b.create();
    await eventually("both commits", () => heard.length >= 4);
    assert.deepEqual(heard, ["a loops", "all", "b loops", "all"]);
  } finally {
    await other.close();
  }
});
