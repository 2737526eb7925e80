import assert from "node:assert/strict";
import { rateLimiter } from "./rate_limit.ts";

Deno.test("a bucket holds two seconds' worth, and refills at the rate", () => {
  const take = rateLimiter(2);
  const waits = (nowMs, count) => Array.from({ length: count }, () => take("key", nowMs));
  assert.deepEqual(waits(0, 6), [0, 0, 0, 0, 500, 500]);
  assert.deepEqual(waits(750, 2), [0, 250]);
  assert.deepEqual(waits(3_600_000, 5), [0, 0, 0, 0, 500]);
});

Deno.test("past its bound, the limiter forgets idle keys and keeps busy ones", () => {
  const take = rateLimiter(0.5);
  take("idle", 0);
  for (let key = 0; key < 10_000; key++) {
    take("busy", 0);
    take(String(key), 0);
  }
  assert.deepEqual([take("idle", 0), take("busy", 0)], [0, 2000]);
});
