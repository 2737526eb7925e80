import assert from "node:assert/strict";
import { describeSchedule } from "./describe.ts";

Deno.test("schedules without cron are put in words", async () => {
  for (
    const [schedule, words] of [
      [{ type: "once", at: "2027-03-01T09:00:00.000Z" }, "once"],
      [{ type: "interval", everyMs: 300_000, anchor: "fixed_rate" }, "every 5m"],
      [{ type: "interval", everyMs: 300_000, anchor: "fixed_delay" }, "5m after each run ends"],
      [{ type: "dynamic", minIntervalMs: 60_000 }, "dynamic, at least 1m apart"],
    ]
  ) assert.equal(await describeSchedule(schedule), words);
});

Deno.test("cron is worded by the rules that it runs by", async () => {
  for (
    const [expression, words] of [
      ["30 2 * * MON", "at 02:30, only on Monday"],
      ["@Daily", "at 00:00"],
      ["*/10 * * * * *", "every 10 seconds"],
      ["*/5 * * * *", "every 5 minutes"],
      ["*/45 * * * *", "at 0 and 45 minutes past the hour"],
      ["0 0 * * fri-sun", "at 00:00, Friday through Sunday"],
      ["30 4 1,15 * 5", "at 04:30, on day 1 and 15 of the month, or on Friday"],
      ["0 9 1,2,3 * 1-2", "at 09:00, on day 1, 2, and 3 of the month, or on Monday and Tuesday"],
      ["0 0 */2 * 1", "at 00:00, every 2 days in a month, only on Monday"],
      ["0 0 1-7 * */7", "at 00:00, between day 1 and 7 of the month, only on Sunday"],
    ]
  ) {
    const schedule = { type: "cron", expression, timezone: "Europe/Berlin" };
    assert.equal(await describeSchedule(schedule), `${words} (Europe/Berlin)`);
  }
});
