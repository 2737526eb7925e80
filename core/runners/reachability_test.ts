import assert from "node:assert/strict";
import { Reachability } from "./reachability.ts";

Deno.test("reachability starts again after a failure, a stall and a clock step", () => {
  let now = 1000;
  const reachability = new Reachability({ now: () => now });
  const confirmAt = (at) => {
    now = at;
    reachability.confirm();
    return reachability.since();
  };
  assert.deepEqual([reachability.since(), confirmAt(2000), confirmAt(7000), confirmAt(12_000)], [
    1000,
    2000,
    2000,
    2000,
  ]);
  reachability.lose();
  assert.deepEqual([confirmAt(13_000), confirmAt(18_000)], [13_000, 13_000]);
  now = 100_000;
  assert.equal(reachability.since(), 100_000);
  assert.deepEqual([confirmAt(101_000), confirmAt(102_000), confirmAt(5000)], [101_000, 101_000, 5000]);
});
