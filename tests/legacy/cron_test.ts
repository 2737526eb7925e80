import assert from "node:assert/strict";
import * as fc from "fast-check";
import { rewriteCron } from "../../adapters/legacy/bundle_schedule.ts";
import { parseCronFields } from "../../core/schedules/cron-fields.ts";

const RANGES = [[0, 59], [0, 23], [1, 31], [1, 12], [0, 7]];

/** The values of a field by 0.4's rules, in which one number stays one whatever its step. */
function valuesOf(field: string, [min, max]: number[]): number[] {
  const values = new Set<number>();
  for (const item of field.split(",")) {
    const [range, step = 1] = item.split("/");
    const [first, last = first] = range === "*" ? [min, max] : range.split("-").map(Number);
    for (let value = first; value <= last; value += Number(step)) values.add(max === 7 ? value % 7 : value);
  }
  return [...values].sort((a, b) => a - b);
}

function fieldOf([min, max]: number[]) {
  const value = fc.integer({ min, max });
  const range = fc.oneof(
    fc.constant("*"),
    value,
    fc.tuple(value, value).map((ends) => ends.sort((a, b) => a - b).join("-")),
  );
  const item = fc.tuple(range, fc.option(fc.integer({ min: 1, max: max + 5 }), { freq: 2 }));
  return fc.array(item.map(([range, step]) => step ? `${range}/${step}` : `${range}`), { minLength: 1, maxLength: 2 })
    .map((items) => items.join(","));
}

Deno.test("a rewritten expression matches what 0.4 matched", async () => {
  assert.equal(rewriteCron("5/15 * */2 * 1"), "5 * 1-31/2 * 1");
  assert.equal(rewriteCron("*/15 2 */2 * *"), "*/15 2 */2 * *");
  await fc.assert(
    fc.property(fc.tuple(...RANGES.map(fieldOf)), (fields) => {
      const { minutes, hours, days, months, weekdays, eitherDay } = parseCronFields(rewriteCron(fields.join(" ")));
      assert.deepEqual(
        [minutes, hours, days, months, weekdays],
        fields.map((field, at) => valuesOf(field, RANGES[at])),
      );
      assert.equal(eitherDay, fields[2] !== "*" && fields[4] !== "*");
    }),
    { seed: 8, numRuns: 1000 },
  );
});
