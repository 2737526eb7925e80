import { Machine, processStatus } from "../support/machine.ts";
import { createLoops } from "./loops.ts";
import { type Figure, medians, pause } from "./measure.ts";

const LOOPS = 10_000;
const ROUNDS = 3;
/** Holds two of the daemon's backstop timers. */
const ROUND_MS = 10_000;

/** The processor time of all of a process's threads. `stat` counts in ticks, which are too coarse for this. */
function cpuMs(pid: number): number {
  const threads = [...Deno.readDirSync(`/proc/${pid}/task`)];
  return threads.reduce(
    (sum, { name }) => sum + parseInt(Deno.readTextFileSync(`/proc/${pid}/task/${name}/schedstat`)),
    0,
  ) / 1e6;
}

/** A daemon with ten thousand loops, none of them due. */
export default async function (): Promise<Figure[]> {
  await using machine = new Machine();
  await createLoops(machine, LOOPS, { type: "interval", everyMs: 86_400_000 });
  const pid = await machine.startDaemon();
  await pause(2000);
  const { cpu, memory } = await medians(ROUNDS, {
    async cpu() {
      const beforeMs = cpuMs(pid);
      await pause(ROUND_MS);
      return 100 * (cpuMs(pid) - beforeMs) / ROUND_MS;
    },
    memory: () => Promise.resolve(Number(processStatus(pid, "VmRSS")) * 1024 / 1e6),
  });
  return [
    { name: "idle CPU, 10,000 loops", value: cpu, unit: "%", atMost: 0.1, detail: "of one core" },
    { name: "idle memory, 10,000 loops", value: memory, unit: " MB", atMost: 80, detail: "resident" },
  ];
}
