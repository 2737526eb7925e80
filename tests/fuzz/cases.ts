import { Random } from "../simulation/random.ts";

/** `LOOPS_FUZZ=100` tries a hundred times as many cases as CI does. */
const SCALE = Number(Deno.env.get("LOOPS_FUZZ") ?? 1);
const FIRST_SEED = Number(Deno.env.get("LOOPS_FUZZ_SEED") ?? 0);
const HANG_MS = 60_000;

/** Rejects if `work` never ends. */
export async function withoutHanging<T>(work: T | Promise<T>): Promise<T> {
  const hung = Promise.withResolvers<never>();
  const timer = setTimeout(() => hung.reject(new Error("It hangs")), HANG_MS);
  return await Promise.race([work, hung.promise]).finally(() => clearTimeout(timer));
}

/** Runs `attempt` once for each seed. Fails at the end, with one example of each fault and the seed that replays it. */
export async function forSeeds(count: number, attempt: (random: Random, seed: number) => unknown): Promise<void> {
  const faults = new Map<string, string>();
  for (let seed = FIRST_SEED; seed < FIRST_SEED + count * SCALE; seed++) {
    try {
      await attempt(new Random(seed), seed);
    } catch (thrown) {
      for (const error of thrown.errors ?? [thrown]) {
        const kind = error.message.split("\n")[0].replace(/".*"|\w*\d\w*/g, "");
        const input = JSON.stringify(error.input)?.slice(0, 1500);
        if (!faults.has(kind)) faults.set(kind, `LOOPS_FUZZ_SEED=${seed}: ${error.stack.slice(0, 1200)}\n${input}`);
      }
    }
  }
  if (faults.size > 0) throw new Error([...faults.values()].join("\n\n"));
}
