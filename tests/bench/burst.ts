import assert from "node:assert/strict";
import type { LoopsApplication } from "../../core/application.ts";
import { elapsedMs, outputOf, pause } from "./measure.ts";

export const JOBS = 5000;
const SET_UP_MS = 5000;
const PATIENCE_MS = 120_000;
/** Seldom, so that looking takes little from what is measured. The time comes from the records. */
const LOOK_MS = 1000;

/** Jobs a second. */
export const rate = (tookMs: number): number => Math.round(JOBS * 1000 / tookMs);

/** The machine's limit: the same shells, with nothing recorded. */
export function xargsMs(): Promise<number> {
  const xargs = ["/bin/sh", "-c", `seq ${JOBS} | xargs -P8 -n1 sh -c true`];
  return elapsedMs(() => outputOf(xargs, { PATH: "/usr/bin:/bin" }));
}

/** Creates one-offs of `true` that are all due at one instant, which it returns. */
export async function scheduleBurst(app: LoopsApplication, place = {}): Promise<number> {
  const dueMs = Date.now() + SET_UP_MS;
  const schedule = { type: "once", at: new Date(dueMs).toISOString() } as const;
  const target = { type: "command", command: "true", shell: true, ...place } as const;
  await app.applyDefinitions({
    loops: Array.from({ length: JOBS }, (_, at) => ({ name: `job-${at}`, schedule, target })),
  });
  assert.ok(Date.now() < dueMs, "the loops were not all created before they were due");
  return dueMs;
}

/** From the instant when all are due until the last result is recorded. Every job must succeed. */
export async function burstMs(app: LoopsApplication, place = {}): Promise<number> {
  const dueMs = await scheduleBurst(app, place);
  while ((await app.listLoops({ status: "active", limit: 1 })).loops[0] && Date.now() < dueMs + PATIENCE_MS) {
    await pause(LOOK_MS);
  }
  const ends: number[] = [];
  for (let offset = 0; offset < JOBS; offset += 1000) {
    const { runs } = await app.listRuns({ status: "succeeded", limit: 1000, offset });
    ends.push(...runs.map((run) => Date.parse(run.updatedAt)));
  }
  assert.equal(ends.length, JOBS);
  return Math.max(...ends) - dueMs;
}
