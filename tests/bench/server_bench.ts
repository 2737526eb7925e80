import { DAILY, Deployment } from "../server/deployment.ts";
import { burstMs, JOBS, rate, xargsMs } from "./burst.ts";
import { type Figure, median, medians, pause } from "./measure.ts";
import { peerMs } from "./peers/peers.ts";

const ROUNDS = 3;
const SAMPLES = 101;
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

async function remoteMs(deployment: Deployment): Promise<number> {
  const { app, startRunner } = await deployment.tenant();
  const runner = await startRunner("runner");
  const tookMs = await burstMs(app);
  await runner.stop("SIGTERM");
  return tookMs;
}

/** One server, one runner and PostgreSQL with `fsync` on, all on this machine and with default settings. */
export default async function (): Promise<Figure[]> {
  await using deployment = await Deployment.open({ fsync: true });
  const delays = await startDelaysMs(deployment);
  const ms = await medians(ROUNDS, {
    loops: () => remoteMs(deployment),
    xargs: xargsMs,
    graphile: () => peerMs("graphile-worker", deployment.cluster, JOBS, "shell"),
    boss: () => peerMs("pg-boss", deployment.cluster, JOBS, "shell"),
  });
  const against = (name: string, otherMs: number, atLeast: number): Figure => ({
    name: `server: 5,000 one-offs / ${name}`,
    value: otherMs / ms.loops,
    unit: "x",
    atLeast,
    detail: `${rate(ms.loops)} against ${rate(otherMs)} jobs a second`,
  });
  return [
    {
      name: "server: queued run to process start, median",
      value: median(delays),
      unit: " ms",
      atMost: 25,
      detail: `${SAMPLES} calls through the SDK; the fastest took ${Math.min(...delays)} ms`,
    },
    against("xargs -P8", ms.xargs, 0.4),
    against("graphile-worker", ms.graphile, 2),
    against("pg-boss", ms.boss, 2),
  ];
}
