import { Role } from "../server/deployment.ts";
import { processStatus } from "../support/machine.ts";
import { type Cluster, startCluster } from "../support/postgres.ts";
import { Move, multiplyRuns } from "../transfer/support.ts";
import type { Figure } from "./measure.ts";

const RUNS = 1_000_000;
const LOOPS = 100;

/** Transfers that many runs, each with its output, and gives the time and the most memory that the command took. */
async function measure(cluster: Cluster, runs: number) {
  const database = await cluster.createInitializedDatabase();
  await database.createTenant("acme");
  await using move = new Move(database.migratorDsn, "acme");
  await move.embedded(async (app) => {
    const schedule = { type: "interval", everyMs: 3_600_000 };
    const target = { type: "command", command: "echo", args: ["done"] };
    for (let index = 0; index < LOOPS; index++) await app.createLoop({ name: `job-${index}`, schedule, target });
  });
  await move.text(["run-now", "job-0"]);
  multiplyRuns(move.dataDir, runs - 1);
  const startedAt = performance.now();
  const command = new Role(move.spawn(move.args("--apply"), { env: move.adminEnv }));
  let peakMb = NaN;
  const watch = setInterval(() => peakMb = Number(processStatus(command.child.pid, "VmHWM")) / 1024 || peakMb, 50);
  const code = await command.exited.finally(() => clearInterval(watch));
  if (code !== 0 || !new RegExp(`^runs +${runs} +${runs} `, "m").test(command.log)) throw new Error(command.log);
  return { seconds: (performance.now() - startedAt) / 1000, peakMb };
}

/** A transfer with its backup and proof takes time in proportion to the store, and flat memory. */
export default async function (): Promise<Figure[]> {
  await using cluster = await startCluster({ fsync: true });
  const [small, large] = [await measure(cluster, RUNS / 10), await measure(cluster, RUNS)];
  const detail = `${small.seconds.toFixed(1)} s and ${Math.round(small.peakMb)} MB for a tenth`;
  return [
    { name: `transfer of ${RUNS} runs`, value: large.seconds, unit: " s", atMost: 60 },
    { name: `transfer of ${RUNS} runs, memory`, value: large.peakMb, unit: " MB", atMost: 300 },
    { name: "transfer, ten times the runs", value: large.seconds / small.seconds, unit: "x", atMost: 13, detail },
  ];
}
