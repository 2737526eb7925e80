import { Cli } from "../support/cli.ts";
import { elapsedMs, type Figure, median } from "./measure.ts";

const LOOPS = 10_000;
const ROUNDS = 3;
const LIMIT_MS = 2000;

function definitions(command: string): string {
  const loop = (index: number) =>
    `  - name: job-${index}\n    cron: "${index % 60} ${index % 24} * * *"\n    tz: Europe/Berlin\n` +
    `    cmd: ${command} ${index}\n    attempts: 3\n    label: [bench]\n`;
  return `loops:\n${Array.from({ length: LOOPS }, (_, index) => loop(index)).join("")}`;
}

/** The whole `loops apply` of a YAML file: into an empty store, again unchanged, and with every loop changed. */
export default async function (): Promise<Figure[]> {
  const cases = [["new", "echo"], ["unchanged", "echo"], ["changed", "printf"]]
    .map(([name, command]) => ({ name, text: definitions(command!), ms: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++) {
    await using cli = new Cli();
    for (const { name, text, ms } of cases) {
      await Deno.writeTextFile(`${cli.dir}/loops.yaml`, text);
      let output = "";
      ms.push(await elapsedMs(async () => output = await cli.text(["apply", "loops.yaml"])));
      const expected = `${LOOPS} ${{ new: "created", changed: "updated" }[name!] ?? name}`;
      if (!output.includes(expected)) throw new Error(`Expected "${expected}", got ${output.slice(-200)}`);
    }
  }
  return cases.map(({ name, ms }) => ({
    name: `apply ${LOOPS} ${name} loops`,
    value: median(ms),
    unit: " ms",
    atMost: LIMIT_MS,
  }));
}
