import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseCron } from "./cron.ts";

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

/** Years in which each zone's clocks did something unusual. */
const ZONE_YEARS = [
  ["America/New_York", 2027],
  ["Europe/Dublin", 2040],
  ["Australia/Lord_Howe", 2031],
  ["America/Santiago", 2028],
  ["America/Havana", 2027],
  ["America/Nuuk", 2029],
  ["America/St_Johns", 2006],
  ["Africa/Casablanca", 2024],
  ["Africa/Cairo", 2027],
  ["Antarctica/Troll", 2100],
  ["Asia/Kathmandu", 1985],
  ["Asia/Pyongyang", 2018],
  ["Pacific/Apia", 2011],
  ["Pacific/Chatham", 2038],
  ["Pacific/Kwajalein", 1969],
];

/** The reference reads clocks with Intl, so it shares no zone logic with the code under test. */
function clockOf(timeZone) {
  const format = new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" });
  return (atMs) => Date.parse(`${format.format(atMs).replace(" ", "T")}Z`);
}

/** Every minute of the three days around each clock change of a year, with what the clocks show. */
function windowsAroundChanges(zone, year) {
  const clock = clockOf(zone);
  const windows = [];
  for (let dayMs = Date.UTC(year, 0, 1); dayMs < Date.UTC(year + 1, 0, 1); dayMs += DAY_MS) {
    if (clock(dayMs + DAY_MS) - clock(dayMs) === DAY_MS) continue;
    const minutes = Array.from({ length: 3 * 1440 }, (_, index) => {
      const atMs = dayMs - DAY_MS + index * MINUTE_MS;
      return { atMs, wallMs: clock(atMs) };
    });
    const change = minutes.findIndex(({ wallMs }, index) => index && wallMs - minutes[index - 1].wallMs !== MINUTE_MS);
    windows.push({ minutes, changeMs: minutes[change].atMs, wallBefore: new Date(minutes[change - 1].wallMs) });
  }
  return windows;
}

/** A field's text, together with a test of its values that owes nothing to the parser. */
function field(min, max, likely = []) {
  const any = fc.integer({ min, max });
  const value = likely.length ? fc.oneof(any, { arbitrary: fc.constantFrom(...likely), weight: 4 }) : any;
  const step = fc.integer({ min: 1, max: Math.min(max, 20) });
  const range = (text, low, high, by) => ({ text, has: (n) => n >= low && n <= high && (n - low) % by === 0 });
  const item = fc.oneof(
    { arbitrary: value.map((n) => range(`${n}`, n, n, 1)), weight: 4 },
    step.map((by) => range(`*/${by}`, min, max, by)),
    fc.tuple(value, step).map(([n, by]) => range(`${n}/${by}`, n, max, by)),
    fc.tuple(value, value, step).map(([a, b, by]) => {
      const [low, high] = [Math.min(a, b), Math.max(a, b)];
      return range(`${low}-${high}/${by}`, low, high, by);
    }),
  );
  return fc.array(item, { minLength: 1, maxLength: 3 }).map((items) => ({
    text: items.map(({ text }) => text).join(","),
    has: (n) => items.some(({ has }) => has(n)),
  }));
}

function often(text, has, weight, other) {
  return fc.oneof({ arbitrary: fc.constant({ text, has }), weight }, { arbitrary: other, weight: 4 });
}

/** Six fields that tend to match near a given reading. */
function fieldsNear(wall) {
  const star = (weight, other) => often("*", () => true, weight, other);
  return fc.tuple(
    often("0", (n) => n === 0, 12, field(0, 59, [0, 59])),
    star(1, field(0, 59, [0, 1, 15, 30, 45, 59])),
    star(1, field(0, 23, [23, 0, 1, 2].map((later) => (wall.getUTCHours() + later) % 24))),
    star(8, field(1, 31, [wall.getUTCDate(), wall.getUTCDate() % 31 + 1])),
    star(12, field(1, 12, [wall.getUTCMonth() + 1])),
    star(8, field(0, 7, [wall.getUTCDay(), wall.getUTCDay() + 1])),
  );
}

/** Ticks through the minutes as a cron daemon does, remembering the latest reading it has served. */
function scan([second, minute, hour, day, month, weekday], minutes) {
  const starred = ({ text }) => text.startsWith("*");
  const matches = (wallMs) => {
    const wall = new Date(wallMs);
    if (!minute.has(wall.getUTCMinutes()) || !hour.has(wall.getUTCHours())) return false;
    const byDate = day.has(wall.getUTCDate());
    const byWeekday = weekday.has(wall.getUTCDay()) || weekday.has(wall.getUTCDay() || 7);
    return month.has(wall.getUTCMonth() + 1) &&
      (starred(day) || starred(weekday) ? byDate && byWeekday : byDate || byWeekday);
  };
  const seconds = [...Array(60).keys()].filter(second.has);
  const fixedTime = !starred(minute) && !starred(hour);
  const slots = new Set();
  let servedMs = minutes[0].wallMs;
  for (const { atMs, wallMs } of minutes) {
    if (fixedTime && wallMs < servedMs) continue;
    for (; fixedTime && servedMs < wallMs; servedMs += MINUTE_MS) if (matches(servedMs)) slots.add(atMs);
    servedMs = wallMs + MINUTE_MS;
    if (matches(wallMs)) seconds.forEach((n) => slots.add(atMs + n * 1000));
  }
  return [...slots];
}

/** Undefined for the few generated expressions that ask for a date such as 31 April. */
function parseUnlessImpossible(fields, zone) {
  try {
    return parseCron(fields.map(({ text }) => text).join(" "), zone);
  } catch (error) {
    assert.match(error.message, /can never fire/);
  }
}

function checkAgainstScan(zone, minutes, fields, probes) {
  const slots = scan(fields, minutes);
  const schedule = parseUnlessImpossible(fields, zone);
  if (!schedule) return assert.deepEqual(slots, []);
  const [startMs, endMs] = [minutes[0].atMs, minutes.at(-1).atMs + MINUTE_MS - 1];
  assert.equal(schedule.count(startMs - 1, endMs), slots.length);
  for (const atMs of probes) {
    const passed = slots.findLastIndex((slotMs) => slotMs <= atMs) + 1;
    if (passed < slots.length) assert.equal(schedule.next(atMs), slots[passed]);
    else assert.ok(schedule.next(atMs) > endMs);
    if (passed > 0) assert.equal(schedule.previous(atMs), slots[passed - 1]);
    else assert.ok(schedule.previous(atMs) < startMs);
    assert.equal(schedule.count(startMs - 1, atMs), passed);
    assert.equal(schedule.count(atMs, endMs), slots.length - passed);
  }
}

for (const [zone, year] of ZONE_YEARS) {
  Deno.test(`cron agrees with a minute-by-minute scan around the clock changes of ${zone} in ${year}`, async () => {
    const windows = windowsAroundChanges(zone, year);
    assert.ok(windows.length > 0);
    const distance = fc.oneof(
      fc.integer({ min: -DAY_MS, max: DAY_MS - 1 }),
      fc.integer({ min: -8, max: 8 }).map((quarters) => quarters * 15 * MINUTE_MS),
    );
    for (const { minutes, changeMs, wallBefore } of windows) {
      const property = fc.property(
        fieldsNear(wallBefore),
        fc.array(distance, { minLength: 4 }),
        (fields, distances) => {
          checkAgainstScan(zone, minutes, fields, [-1, 0, 1, 999, ...distances].map((ms) => changeMs + ms));
        },
      );
      await fc.assert(property, { seed: year, numRuns: 60 });
    }
  });
}

Deno.test("cron's day rules and shortest gap agree with a day-by-day scan of 28 years", async () => {
  const noons = Array.from({ length: 10_228 }, (_, index) => {
    const atMs = Date.UTC(2027, 0, 1, 12) + index * DAY_MS;
    return { atMs, wallMs: atMs };
  });
  const only = (value) => ({ text: `${value}`, has: (n) => n === value });
  const noon = [only(0), { text: "*/60", has: (n) => n === 0 }, only(12)];
  const days = fc.tuple(field(1, 31, [1, 29, 30, 31]), field(1, 12, [2]), often("*", () => true, 2, field(0, 7)));
  const probes = fc.array(fc.integer({ min: noons[0].atMs, max: noons.at(-1).atMs }), { minLength: 4 });
  const property = fc.property(days, probes, (dayFields, atMs) => {
    const fields = [...noon, ...dayFields];
    checkAgainstScan("UTC", noons, fields, atMs);
    const slots = scan(fields, noons);
    if (slots.length < 2) return;
    const gaps = slots.slice(1).map((slotMs, index) => slotMs - slots[index]);
    assert.equal(parseUnlessImpossible(fields, "UTC").shortestGapMs(), Math.min(...gaps));
  });
  await fc.assert(property, { seed: 28, numRuns: 60 });
});
