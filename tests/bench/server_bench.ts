import assert from "node:assert/strict";
import { DAILY, Deployment, inParallel, shell } from "../server/deployment.ts";
import { elapsedMs, type Figure, median, medians, outputOf, pause } from "./measure.ts";

const JOBS = 2000;
const ROUNDS = 3;
const SAMPLES = 101;
const SET_UP_MS = 15_000;
const PATIENCE_MS = 120_000;
/** Seldom, so that looking takes little from what is measured. The time comes from the records. */
const LOOK_MS = 1000;
/** Lets the runner go back to its long poll. */
const SETTLE_MS = 30;

/** From just before the `runNow` call until the job reads its own clock. */
async function startDelaysMs(deployment: Deployment): Promise<number[]> {
  const tenant = await deployment.tenant();
  const runner = await tenant.startRunner("runner");
  const target = { type: "command", command: "date", args: ["+%s%3N"] } as const;
  await tenant.app.createLoop({ name: "job", schedule: DAILY, target });
  const delays = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const calledAt = Date.now();
    const { run: { id } } = await tenant.app.runNow({ id: "job", mode: "schedule" });
    await pause(SETTLE_MS);
    const { run } = await tenant.app.getRun({ id, waitMs: 60_000, showOutput: true });
    delays.push(Number(run.stdout) - calledAt);
    await pause(SETTLE_MS);
  }
  await runner.stop("SIGTERM");
  return delays;
}

/** From the instant when all are due until the server records the last result. */
async function burstMs(deployment: Deployment): Promise<number> {
  const { app, startRunner } = await deployment.tenant();
  const runner = await startRunner("runner");
  const dueMs = Date.now() + SET_UP_MS;
  const schedule = { type: "once", at: new Date(dueMs).toISOString() } as const;
  await inParallel(JOBS, (index) => app.createLoop({ name: `job-${index}`, schedule, target: shell("true") }));
  assert.ok(Date.now() < dueMs, "the loops were not all created before they were due");
  while ((await app.countLoops({ status: "active" })).count > 0 && Date.now() < dueMs + PATIENCE_MS) {
    await pause(LOOK_MS);
  }
  await runner.stop("SIGTERM");
  const pages = await Promise.all(
    [0, 1000].map((offset) => app.listRuns({ status: "succeeded", limit: 1000, offset })),
  );
  const ends = pages.flatMap(({ runs }) => runs.map((run) => Date.parse(run.updatedAt)));
  assert.equal(ends.length, JOBS);
  return Math.max(...ends) - dueMs;
}

/** One server, one runner and PostgreSQL with `fsync` on, all on this machine and with default settings. */
export default async function (): Promise<Figure[]> {
  await using deployment = await Deployment.open({ fsync: true });
  const delays = await startDelaysMs(deployment);
  const xargs = ["/bin/sh", "-c", `seq ${JOBS} | xargs -P8 -n1 sh -c true`];
  const ms = await medians(ROUNDS, {
    loops: () => burstMs(deployment),
    xargs: () => elapsedMs(() => outputOf(xargs, { PATH: "/usr/bin:/bin" })),
  });
  const rate = (tookMs: number) => Math.round(JOBS * 1000 / tookMs);
  return [
    {
      name: "server: queued run to process start, median",
      value: median(delays),
      unit: " ms",
      atMost: 25,
      detail: `${SAMPLES} calls through the SDK; the fastest took ${Math.min(...delays)} ms`,
    },
    {
      name: "server: 2,000 one-offs / xargs -P8",
      value: ms.xargs / ms.loops,
      unit: "x",
      atLeast: 0.25,
      detail: `${rate(ms.loops)} against ${rate(ms.xargs)} jobs a second`,
    },
  ];
}
