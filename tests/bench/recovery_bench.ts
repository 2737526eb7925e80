import assert from "node:assert/strict";
import { NOW, STUBBORN_TREE } from "../faults/jobs.ts";
import { isAlive, Machine } from "../support/machine.ts";
import { elapsedMs, type Figure, medians } from "./measure.ts";

async function recoveryMs(): Promise<number> {
  await using machine = new Machine();
  await machine.create("job", STUBBORN_TREE, ...NOW);
  const daemon = await machine.startDaemon();
  const pids = await machine.untilPids(4);
  const tookMs = await elapsedMs(async () => {
    Deno.kill(daemon, "SIGKILL");
    await machine.startDaemon();
    await machine.untilRun("job", "abandoned");
  });
  assert.deepEqual(pids.filter(isAlive), []);
  return tookMs;
}

/** From `kill -9` of the daemon until its successor has killed a tree that ignores TERM and abandoned the run. */
export default async function (): Promise<Figure[]> {
  const { recovery } = await medians(3, { recovery: recoveryMs });
  return [{ name: "recovery after kill -9", value: recovery, unit: " ms", atMost: 2000 }];
}
