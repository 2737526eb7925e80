import { FakeWorker } from "../support/fake_worker.ts";
import { Machine } from "../support/machine.ts";
import { createLoops } from "./loops.ts";
import { elapsedMs, type Figure, medians } from "./measure.ts";

const LOOPS = 10_000;
const FAILING_EVERY = 10;
const ROUNDS = 5;

/** Gives each loop one run, of which some fail with output. No process is started. */
async function runEach(machine: Machine): Promise<void> {
  const app = await machine.app();
  await app.runNow({ id: "job-0", mode: "schedule" });
  await Promise.all(
    Array.from({ length: LOOPS - 1 }, (_, at) => app.runNow({ id: `job-${at + 1}`, mode: "schedule" })),
  );
  const worker = new FakeWorker(app);
  const said = "Error: too many requests\n";
  const chunks = [{ stream: "stderr" as const, offset: 0, base64: btoa(said) }];
  for (let tasks = await worker.claim(), done = 0; tasks.length > 0;) {
    const reports = tasks.map(({ runId, claimToken }) => {
      const fails = done++ % FAILING_EVERY === 0;
      const result = { ending: "exited" as const, exitCode: Number(fails), durationMs: 5, agoMs: 0 };
      return {
        runId,
        claimToken,
        result,
        output: fails ? { chunks, stdoutBytes: 0, stderrBytes: said.length } : undefined,
      };
    });
    tasks = (await worker.exchange({}, reports)).tasks;
  }
}

/** The whole `health` command on 10,000 loops that have each run, a tenth of them badly. */
export default async function (): Promise<Figure[]> {
  await using machine = new Machine();
  await createLoops(machine, LOOPS, { type: "interval", everyMs: 3_600_000 });
  await runEach(machine);
  const { summary } = JSON.parse((await machine.run(["health", "--json"])).stdout);
  if (summary.loops !== LOOPS || summary.unhealthy !== LOOPS / FAILING_EVERY) {
    throw new Error(`Cannot trust the report: ${JSON.stringify(summary)}`);
  }
  const timed = (...args: string[]) => () => elapsedMs(() => machine.run(args));
  const ms = await medians(ROUNDS, {
    "health": timed("health"),
    "health --json": timed("health", "--json"),
    "health scan": timed("health", "scan"),
  });
  return Object.entries(ms).map(([name, value]) => ({
    name: `${name} on 10,000 loops`,
    value,
    unit: " ms",
    atMost: 1000,
  }));
}
