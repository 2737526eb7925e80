import assert from "node:assert/strict";
import * as fc from "fast-check";
import { formatDuration, parseDuration } from "./duration.ts";

Deno.test("durations are read as people type them", () => {
  for (
    const [text, ms] of [
      ["0s", 0],
      ["500ms", 500],
      [" 30 Seconds\r\n", 30_000],
      ["5M", 300_000],
      ["1h30m", 5_400_000],
      ["1 hour, 30 mins", 5_400_000],
      ["1 hour and 30 minutes", 5_400_000],
      ["1.5h", 5_400_000],
      ["1.1h", 3_960_000],
      [".5s", 500],
      ["60d", 5_184_000_000],
      ["2 weeks", 1_209_600_000],
      ["36525d", 3_155_760_000_000],
    ]
  ) assert.equal(parseDuration(text), ms, text);
});

Deno.test("a bad duration is refused with its cause", () => {
  for (
    const [text, cause] of [
      ["5", /5 needs a unit, such as 5s/],
      ["1h30", /30 needs a unit/],
      ["-1s", /must not be negative/],
      ["1 month", /months and years vary in length/],
      ["2y", /months and years vary in length/],
      ["5 fortnights", /unit must be ms, s, m, h, d or w, got "fortnights"/],
      ["1e3s", /unit must be/],
      ["0.5ms", /whole number of milliseconds/],
      ["36525d1ms", /at most 100 years/],
      [`${"9".repeat(150)}w`, /at most 100 years/],
      ["1s".repeat(1e6), /at most 200 characters/],
      ...["", "h", "1h-5m", "1,5h", "1 5m", "1..5h", "1:30", "5m!"].map((
        text,
      ) => [text, /expected a number and a unit/]),
    ]
  ) assert.throws(() => parseDuration(text), { code: "VALIDATION_ERROR", message: cause }, text);
});

Deno.test("a formatted duration is compact and reads back exactly", async () => {
  const texts = [0, 500, 90_000, 5_400_000, 90_061_001, 1_209_600_000].map(formatDuration);
  assert.deepEqual(texts, ["0s", "500ms", "1m30s", "1h30m", "1d1h1m1s1ms", "14d"]);
  const roundTrip = (ms) => parseDuration(formatDuration(ms)) === ms;
  await fc.assert(fc.property(fc.integer({ min: 0, max: 3_155_760_000_000 }), roundTrip), { seed: 1 });
});
