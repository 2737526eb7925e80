import assert from "node:assert/strict";
import { Deployment } from "../server/deployment.ts";
import { eventually } from "../support/cli.ts";
import { JOBS, rate, scheduleBurst } from "./burst.ts";
import { elapsedMs, type Figure, medians } from "./measure.ts";
import { peerMs } from "./peers/peers.ts";

const ROUNDS = 3;
/** As many, with batches as large, as pg-boss is given. */
const WORKERS = ["first", "second"];
const free = { command: 256, agent: 0 };
const result = { ending: "exited", exitCode: 0, durationMs: 0, agoMs: 0 } as const;

async function drain(runner, id: string): Promise<void> {
  let reports = [];
  do {
    const { tasks } = await runner.exchangeWork({ worker: { id, name: id, free, holding: [] }, reports });
    reports = tasks.map(({ runId, claimToken }) => ({ runId, claimToken, result }));
  } while (reports.length > 0);
}

async function loopsMs(deployment: Deployment): Promise<number> {
  const { app, key } = await deployment.tenant();
  const runner = deployment.connect(await key("runner", "worker"));
  await scheduleBurst(app);
  await eventually("the queue to fill", async () => (await app.countRuns({ status: "queued" })).count === JOBS);
  const tookMs = await elapsedMs(() => Promise.all(WORKERS.map((id) => drain(runner, id))));
  assert.equal((await app.countRuns({ status: "succeeded" })).count, JOBS);
  return tookMs;
}

/** Claiming and finishing queued jobs that start no process: over HTTP for Loops, straight on the database for pg-boss. */
export default async function (): Promise<Figure[]> {
  await using deployment = await Deployment.open({ fsync: true });
  const ms = await medians(ROUNDS, {
    loops: () => loopsMs(deployment),
    boss: () => peerMs("pg-boss", deployment.cluster, JOBS, "nothing"),
  });
  const detail = `${rate(ms.loops)} against ${rate(ms.boss)} jobs a second`;
  return [{ name: "claim and finish over HTTP / pg-boss", value: ms.boss / ms.loops, unit: "x", atLeast: 2.5, detail }];
}
