import assert from "node:assert/strict";
import { offsetSpanAt, parseZone } from "./zone.ts";

Deno.test("a zone name in any letter case gets its IANA spelling", () => {
  const names = ["UTC", "utc", " europe/BERLIN\r\n", "etc/gmt+5", "america/port-au-prince"].map(parseZone);
  assert.deepEqual(names, ["UTC", "UTC", "Europe/Berlin", "Etc/GMT+5", "America/Port-au-Prince"]);
});

Deno.test("unknown zones, abbreviations, offsets and timestamps are refused by name", () => {
  for (const text of ["Mars/Olympus", "Berlin", "BST", "", "+02:00", "T09+01", "2027-03-01T09:00Z", "../etc/passwd"]) {
    const namesIt = (error) => error.code === "VALIDATION_ERROR" && error.message.includes(`zone "${text}"`);
    assert.throws(() => parseZone(text), namesIt, text);
  }
});

Deno.test("an offset span includes its first instant and excludes its last", () => {
  const [startMs, endMs] = [Date.parse("2027-03-28T01:00:00Z"), Date.parse("2027-10-31T01:00:00Z")];
  const summer = { startMs, endMs, offsetMs: 7_200_000, priorOffsetMs: 3_600_000 };
  // A zone for each probe, so that none is answered from another's look-up.
  assert.deepEqual(offsetSpanAt("Europe/Berlin", startMs), summer);
  assert.deepEqual(offsetSpanAt("Europe/Paris", startMs + 1), summer);
  assert.deepEqual(offsetSpanAt("Europe/Rome", endMs - 1), summer);
  assert.equal(offsetSpanAt("Europe/Madrid", startMs - 1).endMs, startMs);
});
