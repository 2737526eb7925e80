import assert from "node:assert/strict";
import { parseTime } from "./time.ts";

const nowMs = Date.parse("2027-01-02T12:00:00Z");

Deno.test("a time with an offset, or relative to now, never asks for the zone", () => {
  for (
    const [text, instant] of [
      [" Now\r\n", "2027-01-02T12:00:00Z"],
      ["+1h30m", "2027-01-02T13:30:00Z"],
      ["2027-03-01T09:00:00.1239Z", "2027-03-01T09:00:00.123Z"],
      ["2027-03-01t09:00:00,5z", "2027-03-01T09:00:00.500Z"],
      ["2027-03-01T09:00+05:45", "2027-03-01T03:15:00Z"],
      ["2027-03-01 09:00:00 -0330", "2027-03-01T12:30:00Z"],
      ["2027-03-01 09:00:00+01", "2027-03-01T08:00:00Z"],
      ["2027-03-01 09:00 UTC", "2027-03-01T09:00:00Z"],
      ["20270301T090000Z", "2027-03-01T09:00:00Z"],
      ["2000-02-29T00:00Z", "2000-02-29T00:00:00Z"],
    ]
  ) assert.equal(parseTime(text, { nowMs, timezone: assert.fail }), Date.parse(instant), text);
});

Deno.test("a time without an offset is in the zone: a gap gives its end and a repeat its first pass", () => {
  for (
    const [text, zone, instant] of [
      ["2027-03-01 09:00", "Europe/Berlin", "2027-03-01T08:00:00Z"],
      ["2027-7-1 9:00:30", "Europe/Berlin", "2027-07-01T07:00:30Z"],
      ["2027-03-01T09:00", "UTC", "2027-03-01T09:00:00Z"],
      ["2027-03-01", "Asia/Kathmandu", "2027-02-28T18:15:00Z"],
      ["2027-03-14 01:59:59", "America/New_York", "2027-03-14T06:59:59Z"],
      ["2027-03-14 02:30", "America/New_York", "2027-03-14T07:00:00Z"],
      ["2027-11-07 01:30", "America/New_York", "2027-11-07T05:30:00Z"],
      ["2027-11-07 02:00", "America/New_York", "2027-11-07T07:00:00Z"],
      ["2027-10-03 02:15", "Australia/Lord_Howe", "2027-10-02T15:30:00Z"],
      ["2027-09-05", "America/Santiago", "2027-09-05T04:00:00Z"],
      ["2011-12-30 12:00", "Pacific/Apia", "2011-12-30T10:00:00Z"],
    ]
  ) assert.equal(parseTime(text, { nowMs, timezone: () => zone }), Date.parse(instant), `${text} ${zone}`);
});

Deno.test("an impossible or unclear time is refused with its cause", () => {
  for (
    const [text, cause] of [
      ["2027-02-30 09:00", /day of that month must be 1-28, got 30/],
      ["2100-02-29T00:00:00Z", /day of that month must be 1-28/],
      ["2027-04-31", /day of that month must be 1-30/],
      ["2027-13-01", /month must be 1-12/],
      ["0027-01-01", /year must be/],
      ["2027-03-01 24:00", /hour must be 0-23/],
      ["2027-03-01 09:60", /minute must be 0-59/],
      ["2027-03-01 09:00:60", /second must be 0-59/],
      ["2027-03-01 09:00+25:00", /offset hour must be 0-23/],
      ["+5", /5 needs a unit/],
      ["2027-03-01 09:00", /time zone "Mars\/Olympus"/],
      ...["", "foo 12", "12", "-5m", "09:00", "03/01/2027", "2027-03-01 09:00 pm", "2027-03-01 09:00 EST"].map((
        text,
      ) => [text, /expected a form such as/]),
    ]
  ) {
    const parse = () => parseTime(text, { nowMs, timezone: () => "Mars/Olympus" });
    assert.throws(parse, { code: "VALIDATION_ERROR", message: cause }, text);
  }
});
