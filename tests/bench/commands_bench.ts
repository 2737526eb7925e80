import { Machine } from "../support/machine.ts";
import { createLoops } from "./loops.ts";
import { elapsedMs, type Figure, medians, outputOf } from "./measure.ts";

const LOOPS = 50;
const ROUNDS = 21;
const TARGETS = { list: 2.2, show: 2.2, runs: 2.2, create: 2.5 };

/** Whole commands, on a store of 50 loops and 50 runs, against the same Deno running an empty file. */
export default async function (): Promise<Figure[]> {
  await using machine = new Machine();
  await createLoops(machine, LOOPS, { type: "interval", everyMs: 3_600_000 });
  const app = await machine.app();
  for (let index = 0; index < LOOPS; index++) await app.runNow({ id: `job-${index}`, mode: "schedule" });
  await machine.text(["tick"]);
  machine.touch("empty.js");
  const empty = [Deno.execPath(), "run", "--no-config", "--no-lock", `${machine.dir}/empty.js`];
  let created = 0;
  const ms = await medians(ROUNDS, {
    empty: () => elapsedMs(() => outputOf(empty, machine.env)),
    list: () => elapsedMs(() => machine.text(["list"])),
    show: () => elapsedMs(() => machine.text(["show", "job-1"])),
    runs: () => elapsedMs(() => machine.text(["runs"])),
    create: () =>
      elapsedMs(() => machine.text(["create", "command", `new-${created++}`, "--cmd", "true", "--every", "1h"])),
  });
  return (Object.keys(TARGETS) as (keyof typeof TARGETS)[]).map((name) => ({
    name: `${name} / empty deno run`,
    value: ms[name] / ms.empty,
    unit: "x",
    atMost: TARGETS[name],
    detail: `${ms[name].toFixed(1)} ms against ${ms.empty.toFixed(1)} ms`,
  }));
}
