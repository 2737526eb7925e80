import assert from "node:assert/strict";
import * as fc from "fast-check";
import { resetIn } from "../../adapters/agents/classify.ts";
import { createRenderer } from "../../adapters/agents/render.ts";
import { MAX_LINE_LENGTH } from "../../adapters/agents/stream.ts";
import { PROVIDERS } from "../../core/agents/target.ts";
import { runAgent, standIn, tempDirectory } from "./support/job.ts";

const FIXTURES = new URL("../fixtures/agents/", import.meta.url);
const fixture = (name) => Deno.readTextFileSync(new URL(`${name}.jsonl`, FIXTURES));
const encode = (text) => new TextEncoder().encode(text);
const jsonLines = (...events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");

function chunked(text, size) {
  const bytes = encode(text);
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) => bytes.subarray(i * size, (i + 1) * size));
}

/** Plays output to an agent's run line by line, or in chunks of `size` bytes, until the run stops it. */
function replay(settings, text, { size, process = { ending: "exited", exitCode: 0 }, ...job } = {}) {
  const chunks = size ? chunked(text, size) : text.split(/(?<=\n)/).map(encode);
  const run = ({ onStdout, signal }) => {
    for (const chunk of chunks) if (!signal.aborted) onStdout(chunk);
    return Promise.resolve(signal.aborted ? { ending: "aborted", signal: "SIGTERM" } : process);
  };
  return runAgent(settings, { run, ...job });
}

/** The failure's class, then the tokens in and out and the cost that the run ends up showing. */
const EXPECTED = {
  "claude-success": [undefined, 130, 20, 0.000806],
  "claude-tool-use": [undefined, 260, 40, 0.001612],
  "claude-denied": ["refused", 260, 40, 0.001612],
  "claude-max-turns": ["cap_reached", 260, 40, 0.001612],
  "claude-auth-error": ["auth", 0, 0, 0],
  "claude-rate-limit": ["rate_limit", 0, 0, 0],
  "claude-usage-limit": ["usage_limit", 0, 0, 0],
  "codex-success": [undefined, 100, 20],
  "codex-tool-use": [undefined, 200, 40],
  "codex-denied": ["refused", 200, 40],
  "codex-auth-error": ["auth", 0, 0],
  "codex-rate-limit": ["rate_limit", 0, 0],
  "codex-usage-limit": ["usage_limit", 0, 0],
  "opencode-success": [undefined, 100, 20, 0.00051],
  "opencode-tool-use": [undefined, 200, 40, 0.00102],
  "opencode-denied": ["refused", 200, 40, 0.00102],
  "opencode-auth-error": ["auth", 0, 0, 0],
  "opencode-rate-limit": ["rate_limit", 0, 0, 0],
  "gemini-success": [undefined, 100, 20],
  "gemini-tool-use": [undefined, 200, 40],
  "gemini-denied": ["refused", 200, 40],
  "gemini-auth-error": ["auth", 0, 0],
  "gemini-rate-limit": ["rate_limit", 0, 0],
  "gemini-usage-limit": ["usage_limit", 0, 0],
};
const NAMES = [...Deno.readDirSync(FIXTURES)].map(({ name }) => name.replace(".jsonl", "")).sort();
const providerOf = (name) => name.split("-")[0];

Deno.test("every recorded stream gives its outcome, even at exit 0", async () => {
  assert.deepEqual(NAMES, Object.keys(EXPECTED).sort());
  for (const name of NAMES) {
    const { agent, usages } = await replay({ provider: providerOf(name) }, fixture(name));
    const { inputTokens, outputTokens, costUsd } = agent.total ?? usages.at(-1);
    const cost = costUsd === undefined ? [] : [Number(costUsd.toFixed(6))];
    assert.deepEqual([agent.failure?.class, inputTokens, outputTokens, ...cost], EXPECTED[name], name);
    assert.ok(fixture(name).includes(`"${agent.sessionId}"`), name);
    if (!agent.failure) assert.deepEqual([agent.finalText, agent.warnings], ["Done.", undefined], name);
  }
});

function rendered(provider, text, size = 1e9) {
  const renderer = createRenderer(provider);
  return [...chunked(text, size).flatMap((chunk) => renderer.push(chunk)), ...renderer.end()];
}

Deno.test("chunking, CRLF, a BOM and a missing last line break change nothing", async () => {
  const property = fc.asyncProperty(fc.constantFrom(...NAMES), fc.integer({ min: 1, max: 700 }), async (name, size) => {
    const [provider, text] = [providerOf(name), fixture(name)];
    const untidy = `\ufeff${text.trim().replaceAll("\n", "\r\n\r\n")}`;
    assert.deepEqual((await replay({ provider }, untidy, { size })).agent, (await replay({ provider }, text)).agent);
    assert.deepEqual(rendered(provider, untidy, size), rendered(provider, text));
  });
  await fc.assert(property, { seed: 4, numRuns: 150, examples: NAMES.map((name) => [name, 1]) });
});

Deno.test("a field of any other type still gives a storable outcome", async () => {
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(1e300, -1, 0.5, "\0\ud800", null));
  const property = fc.asyncProperty(fc.constantFrom(...NAMES), fc.nat(30), value, async (name, every, other) => {
    let count = 0;
    const damage = (key, kept) => key && ++count % (every + 2) === 0 ? other : kept;
    const text = jsonLines(...fixture(name).trim().split("\n").map((line) => JSON.parse(line, damage)));
    for (const provider of [providerOf(name), "cursor"]) {
      assert.equal((await replay({ provider }, text)).process.ending, "exited");
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 300 });
});

Deno.test("the forks read their parents' streams, and cursor its documented one", async () => {
  const call = (subtype, result) => ({
    type: "tool_call",
    subtype,
    tool_call: { writeToolCall: { args: {}, result } },
  });
  const cursor = (result) =>
    jsonLines(call("started"), call("completed", result), { type: "result", is_error: false, result: "Done." });
  const streams = { codewith: fixture("codex-tool-use"), aicopilot: fixture("opencode-tool-use") };
  for (const [provider, text] of Object.entries({ ...streams, cursor: cursor({ success: {} }) })) {
    const { agent } = await replay({ provider }, text);
    assert.deepEqual([agent.failure, agent.finalText], [undefined, "Done."], provider);
  }
  assert.equal((await replay({ provider: "cursor" }, cursor({ rejected: {} }))).agent.failure.class, "refused");
  assert.match((await replay({ provider: "aicopilot" }, fixture("opencode-denied"))).agent.failure.message, /a shell/);
});

Deno.test("no output, or a blank answer, is a failure", async () => {
  for (const provider of PROVIDERS) assert.equal((await replay({ provider }, "")).agent.failure.class, "incomplete");
  for (const provider of ["claude", "codex", "opencode", "gemini"]) {
    const { agent } = await replay({ provider }, fixture(`${provider}-tool-use`).replaceAll("Done.", " "));
    assert.equal(agent.failure.class, "empty", provider);
  }
});

Deno.test("some refused calls are a warning, and a command that merely fails is neither", async () => {
  const mixed = fixture("codex-tool-use").split("\n").slice(0, 4).join("\n") + "\n" + fixture("codex-denied");
  const { agent } = await replay({ provider: "codex" }, mixed);
  assert.equal(agent.failure, undefined);
  assert.match(agent.warnings[0], /^Refused 1 of 2 tool calls, first: .*Read-only file system/);
  const failed = await replay({ provider: "codex" }, fixture("codex-denied").replace("Read-only file system", "Oops"));
  assert.deepEqual([failed.agent.failure, failed.agent.warnings], [undefined, undefined]);
});

Deno.test("a usage limit has its reset", async () => {
  assert.equal((await replay({}, fixture("claude-usage-limit"))).agent.failure.resetsAt, 1798915904000);
  const now = Date.parse("2027-01-02T16:00Z");
  const reset = (time, zone) => resetIn(`or try again at ${time}.`, now, zone);
  assert.equal(reset("6:51 PM", "UTC"), Date.parse("2027-01-02T18:52Z"));
  assert.equal(reset("12:05 PM", "America/New_York"), Date.parse("2027-01-02T17:06Z"));
  assert.equal(reset("3:00 AM", "Asia/Tokyo"), Date.parse("2027-01-02T18:01Z"));
  assert.equal(reset("Jan 3rd, 2027 12:05 AM", "UTC"), Date.parse("2027-01-03T00:06Z"));
  assert.deepEqual([reset("9:00 AM", "UTC"), reset("6:51 PM", "Nowhere"), reset("Foo 1st, 2027 1:00 AM", "UTC")], [
    undefined,
    undefined,
    undefined,
  ]);
});

Deno.test("a run is stopped once its stream shows more than its cap", async () => {
  const price = { inputUsdPerMillion: 1000, outputUsdPerMillion: 5000 };
  for (const [provider, cap] of [["opencode", { usd: 0.0005 }], ["claude", { tokens: 99 }], ["claude", { usd: 0.1 }]]) {
    const { agent, process, usages } = await replay({ provider, price }, fixture(`${provider}-tool-use`), { cap });
    assert.deepEqual([agent.failure.class, process.ending, agent.total], ["cap_reached", "exited", undefined]);
    assert.equal(usages.length, 1);
  }
  const { agent } = await replay({ provider: "codex", price }, fixture("codex-success"), { cap: { usd: 0.1 } });
  assert.deepEqual([agent.failure, agent.total.costUsd], [undefined, 0.2]);
  assert.deepEqual(agent.warnings, ["Spent $0.2, over the run's cap of $0.1"]);
});

Deno.test("a model without a cost is stopped under a cap in dollars, unless it has a price", async () => {
  const costless = fixture("opencode-tool-use").replace(/"cost":[\d.]+/g, '"cost":0');
  const run = (price, cap) => replay({ provider: "opencode", price }, costless, { cap });
  const { agent, usages } = await run(undefined, { usd: 5 });
  assert.deepEqual([agent.failure.class, usages.length], ["cap_reached", 1]);
  assert.match(agent.failure.message, /reports no cost for this model/);
  assert.equal((await run({ inputUsdPerMillion: 0, outputUsdPerMillion: 0 }, { usd: 5 })).agent.failure, undefined);
  assert.equal((await run(undefined, { tokens: 5000 })).agent.failure, undefined);
});

Deno.test("a killed run has no total, and one message in several events counts once", async () => {
  const [init, message] = fixture("claude-tool-use").split("\n");
  const killed = { process: { ending: "timed_out", signal: "SIGTERM" } };
  const { agent, usages } = await replay({}, `${init}\n${message}\n${message}\n`, killed);
  assert.deepEqual([agent.total, usages.at(-1)], [undefined, { inputTokens: 130, outputTokens: 1 }]);
  assert.equal((await replay({}, init, killed)).agent.total, undefined);
});

Deno.test("retries without end are stopped", async () => {
  const endless = {
    opencode: [{ type: "step_finish", part: { reason: "unknown" } }, "api_error"],
    codex: [{ type: "error", message: "Reconnecting... waiting for network" }, "provider_unavailable"],
    claude: [{ type: "system", subtype: "api_retry", error_status: 429, retry_delay_ms: 3_600_000 }, "rate_limit"],
  };
  for (const [provider, [event, kind]] of Object.entries(endless)) {
    const { agent, process } = await replay({ provider }, jsonLines(event).repeat(provider === "claude" ? 1 : 11));
    assert.deepEqual([agent.failure.class, process.signal], [kind, "SIGTERM"], provider);
  }
});

Deno.test("the answer is scrubbed and cut, and a huge line is skipped", async () => {
  const answer = JSON.stringify(`\0is hunter2-hunter2 ${"😀".repeat(40_000)}`);
  const text = `${"x".repeat(MAX_LINE_LENGTH + 1)}\n${fixture("codex-success").replace('"Done."', answer)}`;
  const { agent } = await replay({ provider: "codex" }, text, { size: 65_536, env: { MY_TOKEN: "hunter2-hunter2" } });
  assert.match(agent.finalText, /^is \[SCRUBBED\] 😀/);
  assert.deepEqual(agent.warnings, ["Skipped events that were too long to read: 1"]);
});

Deno.test("a start-up error is read from stderr, and a missing program is not started", async () => {
  using directory = tempDirectory();
  const env = standIn(directory.path, "claude", "printf '\\033[31merror: unknown option\\033[0m\\n' >&2; exit 2");
  const { agent } = await runAgent({}, { env });
  assert.equal(agent.failure.message, "Exited with code 2 without a result: error: unknown option");
  assert.deepEqual(agent.total, { inputTokens: 0, outputTokens: 0, costUsd: 0 });
  const { process } = await runAgent({}, { env: { PATH: directory.path } });
  assert.deepEqual([process.ending, /program not found/.test(process.error)], ["not_started", true]);
});

Deno.test("progress is readable, and holds no escape sequences", () => {
  assert.deepEqual(rendered("claude", fixture("claude-denied")), [
    "> Write /project/out.txt",
    "  refused: Claude requested permissions to write to /project/out.txt, but you haven't granted it yet.",
    "Done.",
    "Finished: 260 tokens in, 40 out, $0.0016",
  ]);
  const pieces = ["He", "llo\n\nwor", "ld\x1b[2J"].map((content) => ({ type: "message", role: "assistant", content }));
  assert.deepEqual(rendered("gemini", `note\n${jsonLines(...pieces)}`), ["note", "Hello", "", "world\ufffd[2J"]);
});
