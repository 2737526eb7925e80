import assert from "node:assert/strict";
import { readEnvFile } from "../../adapters/process/env_file.ts";
import { parseOutputs } from "../../adapters/worker/outputs.ts";
import { limitsOf, readPrice, readTokens } from "../../cli/budgets/amounts.ts";
import { parseCommandLine } from "../../cli/parse.ts";
import { COMMANDS } from "../../cli/table.ts";
import { hiddenTarget, readTarget } from "../../core/alerts/target.ts";
import { parseRule } from "../../core/routes/settings.ts";
import { describeSchedule } from "../../core/schedules/describe.ts";
import { formatDuration, parseDuration } from "../../core/schedules/duration.ts";
import { normalizeSchedule } from "../../core/schedules/schema.ts";
import { firstSlot, shortestGapMs } from "../../core/schedules/slots.ts";
import { parseTime } from "../../core/schedules/time.ts";
import { signToken, verifyToken } from "../../core/tenancy/token.ts";
import { START_MS } from "../support/fake_clock.ts";
import { fuzzParser } from "./parser.ts";

const ZONES = ["UTC", "America/New_York", "Australia/Lord_Howe", "Pacific/Apia", "Asia/Kathmandu"];
const CRONS = ["*/15 9-17 * * mon-fri", "0 30 2 1,15 jan-jun/2 sun", "5/10 0 29 2 *", "0 0 */2 * 5-7", "@weekly"];

fuzzParser("cron expressions", 4000, CRONS, async (expression, random) => {
  const schedule = normalizeSchedule({ type: "cron", expression, timezone: random.pick(...ZONES) }, START_MS);
  assert.ok(firstSlot(schedule, START_MS) > START_MS);
  assert.ok(shortestGapMs(schedule) >= 1000);
  assert.doesNotMatch(await describeSchedule(schedule), /undefined|NaN|%s/);
});

fuzzParser("time zones", 1000, [...ZONES, "+05:30", "Etc/GMT+1"], (timezone) => {
  const schedule = normalizeSchedule({ type: "cron", expression: "30 2 * * *", timezone }, START_MS);
  assert.deepEqual(normalizeSchedule(schedule, START_MS), schedule);
  assert.ok(firstSlot(schedule, START_MS) > START_MS);
});

fuzzParser("durations", 3000, ["500ms", "1h30m", "1.5 hours", "2 weeks, 3 days and .5s"], (text) => {
  const ms = parseDuration(text);
  assert.ok(Number.isSafeInteger(ms));
  assert.equal(parseDuration(formatDuration(ms)), ms);
});

const TIMES = ["2031-03-09 02:30", "2030-11-03T01:30:00.123-04:00", "20300107T0000Z", "9999-12-31 23:59", "+5m", "now"];

fuzzParser("times", 3000, TIMES, (text, random) => {
  const context = { nowMs: START_MS, timezone: () => random.pick(...ZONES) };
  const ms = parseTime(text, context);
  // A time is stored in this form, and read again from an export.
  assert.equal(parseTime(new Date(ms).toISOString(), context), ms);
});

fuzzParser("budgets", 2000, ["5usd/day", "$0.50/week", "1.5m-tokens/month"], (budget) => {
  for (const { limit } of limitsOf({ budget }).budgets ?? []) assert.ok(limit >= 0 && limit < Infinity);
});

fuzzParser("token counts", 1000, ["200k", "1.5m-tokens"], (text) => assert.ok(Number.isInteger(readTokens(text))));

fuzzParser("prices", 1000, ["1.25/10", "$3 / $15"], (text) => {
  assert.ok(Object.values(readPrice(text)).every(Number.isFinite));
});

const TARGETS = ["https://u:p@a.b.invalid/x?y", "ntfy:http://[::1]:80/t", "mailto:a@b.invalid, c", "command:./x -y"];

fuzzParser("notify targets", 3000, TARGETS, (text) => {
  const target = readTarget(text);
  assert.doesNotMatch(hiddenTarget(text), /\p{Cc}/u);
  if (target.url) assert.match(target.url.protocol, /^https?:$/);
  for (const address of target.addresses ?? []) assert.match(address, /^\w[^\s|/]*$/);
});

fuzzParser("provider rules", 1000, ["data.a=b:c:claude:one,two", "type=a:codex"], (text) => {
  assert.ok(text.includes(parseRule(text).provider));
});

fuzzParser("step outputs", 2000, ["a=b\r\n\nlong-key<<END\none\ntwo\nEND\n"], (text) => {
  for (const value of Object.values(parseOutputs(text))) assert.ok(!value.includes("\0"));
});

const ENV_FILE = '\ufeff# note\r\nexport A=b # c\nB="two\nlines \\" \\n"\nC=\'$x\'\n\nD=\n';

fuzzParser("env files", 1000, [ENV_FILE], async (text, _random, dir) => {
  Deno.writeTextFileSync(`${dir}/env`, text);
  for (const [name, value] of Object.entries(await readEnvFile(`${dir}/env`))) {
    assert.match(`${name}=${value}`, /^[A-Za-z_][\w.-]*=[^\0]*$/);
  }
});

const CLAIMS = { v: 1, kid: "key-1", app: "loops", scopes: ["loops:read"], iat: 1, exp: null };
const SIGNING_KEY = "a dummy signing key";
const KEY = await signToken(CLAIMS, SIGNING_KEY);

fuzzParser("API keys", 2000, [KEY], async (text) => {
  await verifyToken(text, SIGNING_KEY);
  assert.equal(text, KEY, "A changed key was accepted");
});

fuzzParser("the claims in an API key", 2000, [JSON.stringify(CLAIMS)], async (text) => {
  const body = new TextEncoder().encode(text).toBase64({ alphabet: "base64url", omitPadding: true });
  await verifyToken(`hasna_loops_${body}.${KEY.split(".")[1]}`, SIGNING_KEY);
  assert.equal(text, JSON.stringify(CLAIMS), "Changed claims were accepted");
});

fuzzParser("command lines", 3000, COMMANDS.flatMap(({ examples }) => examples), (text) => {
  const { kind, command } = parseCommandLine(text.split(" "));
  assert.equal(kind === "run", COMMANDS.includes(command));
});
