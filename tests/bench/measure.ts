/** One measured value, and the bound that it must keep. */
export type Figure =
  & { name: string; value: number; unit: string; /** The raw numbers behind it. */ detail?: string }
  & ({ atMost: number } | { atLeast: number });

/** What a file `NAME_bench.ts` exports by default. */
export type Benchmark = () => Promise<Figure[]>;

/** The value that `fraction` of the values do not exceed. */
export function percentile(values: readonly number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * fraction) - 1] ?? NaN;
}

/** The middle value. */
export const median = (values: readonly number[]): number => percentile(values, 0.5);

/** Resolves after `ms`. */
export const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, Math.max(0, ms)));

/** How long `work` takes. */
export async function elapsedMs(work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** The median of each measure. They take turns, so that a change in the machine's load falls on all alike. */
export async function medians<Name extends string>(
  rounds: number,
  measures: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const series = (Object.keys(measures) as Name[]).map((name) => ({ name, values: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { name, values } of series) values.push(await measures[name]());
  }
  return Object.fromEntries(series.map(({ name, values }) => [name, median(values)])) as Record<Name, number>;
}

/** Runs a program that must succeed, with only these variables, and returns its stdout. */
export async function outputOf([program, ...args]: string[], env: Record<string, string>): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(program!, { args, env, clearEnv: true }).output();
  if (!success) throw new Error(`Cannot run ${program}: ${new TextDecoder().decode(stderr)}`);
  return new TextDecoder().decode(stdout);
}
