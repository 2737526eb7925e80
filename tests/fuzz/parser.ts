import assert from "node:assert/strict";
import { isLoopsError } from "../../core/errors.ts";
import type { Random } from "../simulation/random.ts";
import { forSeeds, withoutHanging } from "./cases.ts";
import { mutateText, mutateValue } from "./mutate.ts";

/** The engine's own words, which show that a refusal only wraps a crash. */
export const CRASH =
  /Cannot read properties|is not a function|is not iterable|call stack|Cannot convert|Invalid (time value|\w+ length)/;

/**
 * Registers a test that gives `read` changed samples: texts as text, and other values as values. It must return, or
 * throw one of our refusals. It may write to `dir`.
 */
export function fuzzParser(
  name: string,
  count: number,
  samples: readonly unknown[],
  read: (input, random: Random, dir: string) => unknown,
): void {
  Deno.test(`${name} are read or refused`, async () => {
    const dir = Deno.makeTempDirSync({ prefix: "loops-fuzz-" });
    let accepted = 0;
    await forSeeds(count, async (random) => {
      const sample = random.pick(...samples);
      const input = typeof sample === "string" ? mutateText(random, sample) : mutateValue(random, sample);
      try {
        await withoutHanging(read(input, random, dir));
        accepted++;
      } catch (error) {
        const isRefusal = isLoopsError(error) && error.httpStatus < 500 && !CRASH.test(error.message);
        if (!isRefusal) throw Object.assign(error, { input });
      }
    }).finally(() => Deno.removeSync(dir, { recursive: true }));
    assert.ok(accepted > 0, "No case got through, so the checks of a result never ran");
  });
}
