import assert from "node:assert/strict";
import { Machine } from "../support/machine.ts";
import { createLoops } from "./loops.ts";
import { elapsedMs, type Figure, medians, outputOf, pause } from "./measure.ts";

const JOBS = 1000;
const ROUNDS = 5;
const SET_UP_MS = 3000;
const PATIENCE_MS = 120_000;
/** Seldom, so that looking takes little from what is measured. The time comes from the records. */
const LOOK_MS = 500;

/** From the instant when all are due until a new daemon records the last result. */
async function burstMs(): Promise<number> {
  await using machine = new Machine();
  await machine.startDaemon();
  const dueMs = Date.now() + SET_UP_MS;
  await createLoops(machine, JOBS, { type: "once", at: new Date(dueMs).toISOString() });
  assert.ok(Date.now() < dueMs, "the loops were not all created before they were due");
  const app = await machine.app();
  while ((await app.countLoops({ status: "active" })).count > 0 && Date.now() < dueMs + PATIENCE_MS) {
    await pause(LOOK_MS);
  }
  const { runs } = await app.listRuns({ status: "succeeded", limit: JOBS });
  assert.equal(runs.length, JOBS);
  return Math.max(...runs.map((run) => Date.parse(run.updatedAt))) - dueMs;
}

/** A thousand one-offs that are due together, against `xargs` starting the same shells and recording nothing. */
export default async function (): Promise<Figure[]> {
  const xargs = ["/bin/sh", "-c", `seq ${JOBS} | xargs -P8 -n1 sh -c true`];
  const ms = await medians(ROUNDS, {
    loops: burstMs,
    xargs: () => elapsedMs(() => outputOf(xargs, { PATH: "/usr/bin:/bin" })),
  });
  const rate = (tookMs: number) => Math.round(JOBS * 1000 / tookMs);
  const detail = `${rate(ms.loops)} against ${rate(ms.xargs)} jobs a second`;
  return [{ name: "1,000 one-offs / xargs -P8", value: ms.xargs / ms.loops, unit: "x", atLeast: 0.3, detail }];
}
