import assert from "node:assert/strict";
import { LeaseGuard } from "./lease_guard.ts";

function guarded(leaseMs) {
  const now = { wallMs: 0, steadyMs: 0 };
  const guard = new LeaseGuard(() => {}, () => now);
  const job = { task: { leaseMs, runId: "run", loopName: "job" }, stopping: false, stop: () => job.stopping = true };
  guard.leased(job, { ...now });
  const stoppedAt = (wallMs, steadyMs = wallMs) => {
    Object.assign(now, { wallMs, steadyMs });
    guard.check();
    guard.close();
    return job.stopping;
  };
  return { stoppedAt, renew: () => guard.leased(job, { ...now }) };
}

Deno.test("a job is stopped with time for its grace, counted from the last renewal", () => {
  const { stoppedAt, renew } = guarded(300_000);
  assert.equal(stoppedAt(296_000), false);
  renew();
  assert.deepEqual([stoppedAt(592_999), stoppedAt(593_000)], [false, true]);
});

Deno.test("a short lease leaves time for its renewal", () => {
  const { stoppedAt } = guarded(1500);
  assert.deepEqual([stoppedAt(999), stoppedAt(1000)], [false, true]);
});

Deno.test("a suspend counts against a lease, and a clock that is set back does not extend it", () => {
  assert.equal(guarded(300_000).stoppedAt(298_000, 1000), true);
  assert.equal(guarded(300_000).stoppedAt(-3_600_000, 298_000), true);
});
