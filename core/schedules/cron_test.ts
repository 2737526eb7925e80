import assert from "node:assert/strict";
import cases from "../../tests/fixtures/cron-cases.json" with { type: "json" };
import { parseCron } from "./cron.ts";

const ms = Date.parse;
const DAY_MS = 86_400_000;

function upcoming(expression, zone, from, count) {
  let atMs = ms(from);
  return Array.from({ length: count }, () => {
    atMs = parseCron(expression, zone).next(atMs);
    return new Date(atMs).toISOString().replace(".000", "");
  });
}

for (const { expr, tz = "UTC", from, next, invalid, why } of cases) {
  Deno.test(`cron ${expr} in ${tz}: ${why}`, () => {
    if (invalid) return assert.throws(() => parseCron(expr, tz), { code: "VALIDATION_ERROR" });
    assert.deepEqual(upcoming(expr, tz, from, next.length), next);
    const schedule = parseCron(expr, tz);
    next.map(ms).forEach((slotMs, index, slots) => {
      assert.equal(schedule.previous(slotMs), slotMs);
      if (index > 0) assert.equal(schedule.previous(slotMs - 1), slots[index - 1]);
      assert.equal(schedule.count(ms(from), slotMs), index + 1);
    });
  });
}

Deno.test("spellings of one cron schedule give the same slots", () => {
  for (
    const [spelling, plain] of [
      ["5/15 * * * *", "5,20,35,50 * * * *"],
      ["\ufeff 0\t9  * *\t*\r\n", "0 9 * * *"],
      ["00 09 * * 01", "0 9 * * 1"],
      ["0 0 9 * * *", "0 9 * * *"],
      ["0 9 * JANUARY,Sept Tues", "0 9 * 1,9 2"],
      ["0 9 * jul wed", "0 9 * 7 3"],
      ["0 9 * * fri-sun", "0 9 * * 0,5,6"],
      ["0 9 * * 5-7", "0 9 * * 0,5,6"],
      ["0 9 * * sun-sun", "0 9 * * 0"],
      ["0 9 * * 1/2", "0 9 * * 0,1,3,5"],
      ["0 9 * feb/5 *", "0 9 * 2,7,12 *"],
      ["*/60 */24 * * *", "0 0 * * *"],
      ["@DAILY", "0 0 * * *"],
      ["@midnight", "0 0 * * *"],
      ["@yearly", "0 0 1 1 *"],
      ["@annually", "0 0 1 1 *"],
    ]
  ) {
    const from = "2027-01-01T00:00:00Z";
    assert.deepEqual(
      upcoming(spelling, "europe/berlin", from, 20),
      upcoming(plain, "Europe/Berlin", from, 20),
      spelling,
    );
  }
});

Deno.test("a bad cron expression is refused with its field and cause", () => {
  for (
    const [expression, cause] of [
      ["", /expected 5 fields.*got 0/],
      ["* * *", /expected 5 fields.*got 3/],
      ["0 0 0 * * * 2030", /expected 5 fields.*got 7/],
      ["@reboot", /@reboot names an event/],
      ["@daily 5", /the shorthands are @hourly/],
      ["1,,2 * * * *", /minute has an empty list item/],
      ["0 1, * * *", /hour has an empty list item/],
      ["60 * * * * *", /second must be 0-59, got "60"/],
      ["0 24 * * *", /hour must be 0-23, got "24"/],
      ["0 0 32 * *", /day of month must be 1-31/],
      ["0 0 1 0 *", /month must be 1-12/],
      ["0 0 1 mon *", /month must be 1-12 or a name/],
      ["0 0 1 ma *", /month must be 1-12 or a name/],
      ["1e1 * * * *", /minute must be 0-59/],
      ["*/0 * * * *", /minute step must be 1-60/],
      ["*/90 * * * *", /minute step must be 1-60/],
      ["0 22-2 * * *", /hour range must run from low to high/],
      ["0 0 * * sat-mon", /day of week range must run from low to high/],
      ...["-1", "1-", "/5", "*/", "1.5", "*-5", "1-2-3", "*/2/2", "**", "５"].map((
        item,
      ) => [`${item} * * * *`, /minute must be \*, a value or a range/]),
      ["0 0 1 * +1", /day of week must be \*, a value or a range/],
      ...["L", "LW", "15W", "L-2", "?"].map((item) => [`0 0 ${item} * *`, /day of month uses Quartz syntax/]),
      ...["5L", "1#2", "?"].map((item) => [`0 0 * * ${item}`, /day of week uses Quartz syntax/]),
      ["0 0 30 2 *", /can never fire, because that day of month never occurs/],
      ["* 2 8-14 3 */7", /can never fire, because the clocks in America\/New_York always skip/],
      [`${"1,".repeat(1e6)}1 * * * *`, /^.{0,300}at most 1000 characters$/],
    ]
  ) {
    assert.throws(() => parseCron(expression, "America/New_York"), { code: "VALIDATION_ERROR", message: cause });
  }
  assert.throws(() => parseCron("* * * * *", "Mars/Olympus"), { code: "VALIDATION_ERROR", message: /Mars\/Olympus/ });
});

Deno.test("slots 40 years apart are found in both directions", () => {
  const schedule = parseCron("0 0 29 2 */7", "America/New_York");
  const [earlierMs, laterMs] = [ms("2088-02-29T05:00:00Z"), ms("2128-02-29T05:00:00Z")];
  assert.equal(schedule.next(earlierMs), laterMs);
  assert.equal(schedule.previous(laterMs - 1), earlierMs);
  assert.equal(schedule.count(earlierMs - 1, laterMs), 2);
});

Deno.test("a search with no slot to find ends in an error", () => {
  const schedule = parseCron("0 0 29 2 */7", "UTC");
  assert.throws(() => schedule.next(8.64e15 - DAY_MS), { code: "VALIDATION_ERROR", message: /none within 40 years/ });
});

Deno.test("a fixed time on the day that Apia skipped runs once, at the end of the gap", () => {
  assert.deepEqual(upcoming("0 9,17 * * *", "Pacific/Apia", "2011-12-29T20:00:00Z", 3), [
    "2011-12-30T03:00:00Z",
    "2011-12-30T10:00:00Z",
    "2011-12-30T19:00:00Z",
  ]);
});

Deno.test("count covers years of seconds, and is zero for an empty or reversed range", () => {
  const schedule = parseCron("* * * * * *", "Australia/Lord_Howe");
  const [fromMs, untilMs] = [ms("2027-01-01T00:00:00Z"), ms("2037-06-01T00:00:00Z")];
  assert.equal(schedule.count(fromMs, untilMs), (untilMs - fromMs) / 1000);
  assert.equal(schedule.count(fromMs, fromMs), 0);
  assert.equal(schedule.count(untilMs, fromMs), 0);
});

Deno.test("the shortest gap looks across minutes, hours, days and years", () => {
  for (
    const [expression, gapMs] of [
      ["* * * * * *", 1000],
      ["5,55 * * * * *", 10_000],
      ["*/7 * * * *", 4 * 60_000],
      ["0,59 9,11 * * *", 59 * 60_000],
      ["0 1,23 * * *", 2 * 3_600_000],
      ["0 1,23 * * 1", 22 * 3_600_000],
      ["30 2 * * *", DAY_MS],
      ["0 0 13 * 5", DAY_MS],
      ["@weekly", 7 * DAY_MS],
      ["@monthly", 28 * DAY_MS],
      ["@yearly", 365 * DAY_MS],
      ["0 0 29 2 *", 1461 * DAY_MS],
      ["0 0 29 2 */7", 10_227 * DAY_MS],
    ]
  ) assert.equal(parseCron(expression, "Europe/Berlin").shortestGapMs(), gapMs, expression);
});

Deno.test("the cache reuses a schedule, tells zones apart and is bounded", () => {
  const schedule = parseCron("1 2 3 4 *", "UTC");
  assert.equal(parseCron("1 2 3 4 *", "UTC"), schedule);
  assert.notEqual(parseCron("1 2 3 4 *", "Asia/Tokyo").next(0), schedule.next(0));
  for (let n = 0; n < 4096; n++) parseCron(`${n % 60} ${Math.floor(n / 60) % 60} ${n >> 11} * * *`, "UTC");
  assert.notEqual(parseCron("1 2 3 4 *", "UTC"), schedule);
});
