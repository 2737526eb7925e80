import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { classify } from "../../core/health/failure.ts";
import { sharedDeployment, shell } from "../server/deployment.ts";
import { onBothStores } from "../support/both_stores.ts";
import { MINUTE } from "../support/fake_clock.ts";
import { every } from "../support/scenario.ts";

const deployment = sharedDeployment();
const test = onBothStores(() => deployment().database);

const judged = async ({ app }, id = "job") => (await app.getExpectation({ id })).expectation;
const verdict = async (scenario) => {
  const { check, failure } = await judged(scenario);
  return [check.status, check.id, failure?.classification].filter(Boolean).join(" ");
};
const announce = (scenario, labels = []) =>
  scenario.over(scenario.store, { actor: { id: "r", runner: { labels, claimScope: "fleet" } } })
    .announceRunner({ runnerId: "r", hostname: "h", capacity: { command: 1, agent: 0 } });

/** Fails the run that is due, after it has written each text to stderr. */
async function failAt(scenario, ms, ...texts) {
  const [task] = await scenario.claimAt(ms);
  let offset = 0;
  const chunks = texts.map((text) => ({
    stream: "stderr",
    offset: (offset += text.length) - text.length,
    base64: btoa(text),
  }));
  const result = { ending: "exited", exitCode: 1, durationMs: 5, agoMs: 0 };
  await scenario.worker.report(task, { result, output: { chunks, stdoutBytes: 0, stderrBytes: offset } });
}

test("a failure stands, through runs under way and skipped slots, until a success", async (scenario) => {
  await scenario.create();
  assert.equal(await verdict(scenario), "warn latest-run-succeeded");
  await failAt(scenario, MINUTE, "rate limit", `${"x".repeat(9000)}\nHTTP 4`, "01\n");
  assert.equal(await verdict(scenario), "fail latest-run-succeeded auth", "only the end of the output counts");
  const [task] = await scenario.claimAt(2 * MINUTE);
  assert.equal(await verdict(scenario), "fail latest-run-succeeded auth");
  await scenario.claimAt(3 * MINUTE);
  assert.equal(await verdict(scenario), "fail latest-run-succeeded auth");
  await scenario.worker.finish(task);
  assert.equal(await verdict(scenario), "warn latest-run-succeeded skipped_previous_active");
  await scenario.claimAt(4 * MINUTE);
  assert.equal(await verdict(scenario), "pass latest-run-succeeded");
});

test("repeats of a failure share the fingerprint that filed tasks have", async (scenario) => {
  const { id } = await scenario.create();
  const fingerprints = [];
  for (const minute of [1, 2]) {
    await scenario.runAt(minute * MINUTE, {
      ending: "not_started",
      error: `broke at 2027-01-0${minute}T10:00:00Z again`,
    });
    fingerprints.push((await judged(scenario)).recommendedTask.dedupeKey);
  }
  const hash = createHash("sha256").update(`${id}\nunknown\nfailed\n\nbroke at <timestamp> again`).digest("hex");
  assert.deepEqual(fingerprints, Array(2).fill(`openloops:${id}:${hash.slice(0, 16)}`));
});

test("a rate limit only warns while its retry is to come", async (scenario) => {
  await scenario.create({ schedule: every(60 * MINUTE), maxAttempts: 2, retryDelayMs: 1000 });
  await failAt(scenario, 60 * MINUTE, "Too Many Requests");
  assert.equal(await verdict(scenario), "warn latest-run-succeeded rate_limit");
  await failAt(scenario, 70 * MINUTE, "Too Many Requests");
  assert.equal(await verdict(scenario), "fail latest-run-succeeded rate_limit");
});

test("an open breaker is a failure of its own class", async (scenario) => {
  await scenario.create({ breaker: 1 });
  await failAt(scenario, MINUTE, "no");
  await scenario.claimAt(2 * MINUTE);
  assert.equal(await verdict(scenario), "fail latest-run-succeeded circuit_breaker");
});

test("without a runner there is one finding, and with one each late or unreachable loop has its own", async (scenario) => {
  const findings = async () => {
    const { status, findings } = await scenario.app.getHealth({});
    return [status, ...findings.map(({ kind, loop }) => `${kind} ${loop?.name ?? "all"}`).sort()];
  };
  assert.deepEqual(await findings(), ["ok"]);
  await scenario.create();
  await scenario.create({ name: "gpu", runsOn: ["gpu"], schedule: every(60 * MINUTE) });
  await scenario.app.pauseLoop({ id: (await scenario.create({ name: "paused" })).id });
  scenario.clock.set(5 * MINUTE);
  assert.deepEqual(await findings(), ["critical", "runner all"]);
  await announce(scenario);
  assert.deepEqual(await findings(), ["degraded", "overdue job", "runner gpu"]);
});

test("a long run is stuck only past its limit, its lease or the age asked for", async (scenario) => {
  await scenario.create({
    schedule: every(1000 * MINUTE),
    leaseMs: 100 * MINUTE,
    target: { ...shell("x"), timeoutMs: 30 * MINUTE },
  });
  await scenario.claimAt(1000 * MINUTE);
  const statusAt = async (minutes, input = {}) => {
    scenario.clock.set((1000 + minutes) * MINUTE);
    const { status, findings } = await scenario.app.getHealth({ ignoreWorkers: true, ...input });
    return `${status} ${findings[0]?.message ?? ""}`;
  };
  assert.equal(await statusAt(25), "ok ");
  assert.match(await statusAt(25, { staleRunningMs: 20 * MINUTE }), /^critical .* running since/);
  assert.match(await statusAt(41), /^critical .* time limit/);
  assert.match(await statusAt(102), /^critical .* last heard of/);
});

test("every loop counts, whatever the page", async (scenario) => {
  await scenario.create({ name: "first" });
  await Promise.all(Array.from({ length: 1100 }, (_, at) => scenario.create({ name: `job-${at}` })));
  scenario.clock.set(5 * MINUTE);
  const report = await scenario.app.getHealth({ ignoreWorkers: true, limit: 10, offset: 1095 });
  assert.deepEqual([report.summary.unhealthy, report.counts.findings, report.findings.length], [1101, 1101, 6]);
  const listed = await scenario.app.listExpectations({ limit: 1000 });
  assert.equal((await scenario.app.listExpectations({ limit: 1000, after: listed.next })).expectations.length, 101);
});

Deno.test("output is classified by what it says, not by numbers that it happens to hold", () => {
  const cases = {
    "sh: 1: rsync: command not found": "preflight",
    "HTTP 429": "rate_limit",
    "Invalid API key": "auth",
    "RESOURCE_EXHAUSTED": "provider_capacity",
    "getaddrinfo ENOTFOUND api2.cursor.sh": "provider_unavailable",
    "The model `x` does not exist": "model_not_found",
    "context_length_exceeded": "context_length",
    "Invalid schema for response_format": "schema_response_format",
    "Error: Cannot find module 'x'": "node_init",
    "Segmentation fault": "sigsegv",
    "main.ts:401: 429 tests, 403 passed": "unknown",
  };
  for (const [stderr, expected] of Object.entries(cases)) {
    assert.equal(classify({ status: "failed", exitCode: 1 }, { stderr, stdout: "" }), expected, stderr);
  }
  assert.equal(classify({ status: "timed_out" }, { stderr: "HTTP 429", stdout: "" }), "timeout");
});

Deno.test("remote: health follows the runners and their results", async () => {
  const { app, env, startRunner } = await deployment().tenant();
  const code = async (...args) => (await deployment().cli.run(args, { env })).code;
  await app.createLoop({ name: "job", schedule: every(1000 * MINUTE), target: shell("echo unauthorized >&2; exit 3") });
  assert.equal(await code("health", "scan"), 2);
  await startRunner("runner");
  assert.equal(await code("health"), 0);
  await code("run-now", "job");
  assert.equal(await code("health", "scan"), 1);
  const { actions } = await deployment().cli.json(["health", "route-tasks", "--dry-run"], { env });
  assert.deepEqual(actions.map(({ title }) => title), ["Loop job is failing (auth)"]);
  assert.equal(await code("hygiene", "names"), 1);
});
