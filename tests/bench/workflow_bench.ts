import { Cli } from "../support/cli.ts";
import { createFlow } from "../workflows/files.ts";
import { step } from "../workflows/flow.ts";
import { elapsedMs, type Figure, medians, outputOf } from "./measure.ts";

const ROUNDS = 5;
const CHAIN = 200;
const LAYER = 10;
const target = { type: "command", command: "/bin/true" };

const chain = (count: number) =>
  Array.from({ length: count }, (_, at) => step(`s${at}`, at > 0 ? `s${at - 1}` : "", { target }));

/** Layers of steps, each of which needs two of the layer before. */
const layers = (count: number) =>
  Array.from({ length: count }, (_, at) => {
    const beside = at - at % LAYER - LAYER + (at + 1) % LAYER;
    return step(`s${at}`, at < LAYER ? "" : `s${at - LAYER} s${beside}`, { target });
  });

/** How long `workflows run` takes, with its start-up and its output, and how long its run took by its record. */
async function runMs(steps: unknown[], definition = {}): Promise<{ command: number; run: number }> {
  await using cli = new Cli();
  await createFlow(cli, steps, definition);
  const command = await elapsedMs(() => cli.text(["workflows", "run", "flow"]));
  return { command, run: (await cli.json(["workflows", "runs"]))[0].durationMs };
}

/** What a step costs beyond its process, and how a run's cost grows with its graph. */
export default async function (): Promise<Figure[]> {
  const bare = ["/bin/sh", "-c", `for n in $(seq ${CHAIN}); do /bin/true; done`];
  const ms = await medians(ROUNDS, {
    chain: async () => (await runMs(chain(CHAIN))).command,
    bare: () => elapsedMs(() => outputOf(bare, { PATH: "/usr/bin:/bin" })),
    small: async () => (await runMs(layers(100), { maxParallel: 4 })).run,
    large: async () => (await runMs(layers(1000), { maxParallel: 4 })).run,
  });
  const against = (a: number, b: number) => `${Math.round(a)} ms against ${Math.round(b)} ms`;
  return [{
    name: "overhead a step, 200-step chain",
    value: (ms.chain - ms.bare) / CHAIN,
    unit: "ms",
    atMost: 5,
    detail: `${against(ms.chain, ms.bare)} in a shell`,
  }, {
    name: "1,000-step graph / 100-step graph",
    value: ms.large / ms.small,
    unit: "x",
    atMost: 12,
    detail: against(ms.large, ms.small),
  }];
}
