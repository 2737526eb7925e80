import assert from "node:assert/strict";
import { longTimeout } from "./timer.ts";

Deno.test("a long timeout is made of delays that fit, and can be cancelled in any of them", () => {
  const real = { setTimeout, clearTimeout };
  const timers = [], cleared = [];
  Object.assign(globalThis, {
    setTimeout: (fire, ms) => timers.push({ fire, ms }),
    clearTimeout: (id) => cleared.push(id),
  });
  try {
    let calls = 0;
    const cancel = longTimeout(() => calls++, 2 ** 32);
    timers[0].fire();
    timers[1].fire();
    assert.deepEqual([calls, timers.map(({ ms }) => ms)], [0, [2 ** 31 - 1, 2 ** 31 - 1, 2]]);
    timers[2].fire();
    cancel();
    assert.deepEqual([calls, cleared], [1, [3]]);
  } finally {
    Object.assign(globalThis, real);
  }
});
