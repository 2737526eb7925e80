import { Machine } from "../support/machine.ts";
import { elapsedMs, type Figure, median, medians, outputOf, pause, percentile } from "./measure.ts";

const LOOPS = 20;
const ROUNDS = 3;
const ROUND_MS = 5000;
const SAMPLES = 51;
const READ_CLOCK = "date +%s%N";

const msOf = (nanoseconds: string) => Number(BigInt(nanoseconds.trim()) / 1000n) / 1000;

/** The cost of one flush beside the store, and of `date` itself: the gap between two in a row. */
async function overheadsMs(machine: Machine): Promise<{ fsync: number; date: number }> {
  using file = Deno.openSync(`${machine.dir}/flushed`, { create: true, append: true });
  return await medians(SAMPLES, {
    fsync() {
      file.writeSync(new Uint8Array(4096));
      return elapsedMs(() => file.syncSync());
    },
    async date() {
      const [first, second] = (await outputOf(["/bin/sh", "-c", `${READ_CLOCK}; ${READ_CLOCK}`], machine.env)).split(
        "\n",
      );
      return msOf(second!) - msOf(first!);
    },
  });
}

/**
 * Twenty loops at `--every 1s`, created one after another. Each job prints its own clock with `date`; lateness is
 * that less its slot, one flush and the cost of `date`, so it ends when the job's shell is ready to run a command.
 */
export default async function (): Promise<Figure[]> {
  await using machine = new Machine();
  const { fsync, date } = await overheadsMs(machine);
  await machine.startDaemon();
  for (let index = 0; index < LOOPS; index++) await machine.create(`job-${index}`, READ_CLOCK, "--every", "1s");
  const fromMs = Date.now() + 1000;
  await pause(ROUNDS * ROUND_MS + 1500);
  await machine.text(["daemon", "stop"]);

  const { runs } = await (await machine.app()).listRuns({ status: "succeeded", showOutput: true, limit: 1000 });
  const rounds = Array.from({ length: ROUNDS }, (): number[] => []);
  for (const run of runs) {
    const slotMs = Date.parse(run.scheduledFor);
    rounds[Math.floor((slotMs - fromMs) / ROUND_MS)]?.push(msOf(run.stdout!) - slotMs - fsync - date);
  }
  const lateMs = (fraction: number) => median(rounds.map((round) => percentile(round, fraction)));
  const [fired, due] = [rounds.flat().length, LOOPS * ROUNDS * ROUND_MS / 1000];
  const detail = `net of fsync ${fsync.toFixed(2)} ms and date ${date.toFixed(2)} ms`;
  return [
    { name: "lateness, median", value: lateMs(0.5), unit: " ms", atMost: 5, detail },
    { name: "lateness, p99", value: lateMs(0.99), unit: " ms", atMost: 25, detail },
    { name: "slots that did not fire", value: due - fired, unit: "", atMost: 0, detail: `of ${due}` },
  ];
}
