import assert from "node:assert/strict";
import { executeAgent } from "../../adapters/agents/execute.ts";
import { createRenderer } from "../../adapters/agents/render.ts";
import { agentOutcomeSchema, usageSchema } from "../../core/agents/outcome.ts";
import { PROVIDERS } from "../../core/agents/providers.ts";
import { forSeeds } from "./cases.ts";
import { mutateText, mutateValue } from "./mutate.ts";

const FIXTURES = new URL("../fixtures/agents/", import.meta.url);
const STREAMS = [...Deno.readDirSync(FIXTURES)].map(({ name }) => name).sort().map((name) => ({
  provider: name.split("-")[0],
  lines: Deno.readTextFileSync(new URL(name, FIXTURES)).trim().split("\n"),
}));
const [outcomeSchema, reportedUsage] = [agentOutcomeSchema(), usageSchema()];

function mutateLine(random, line: string): string {
  return random.oneIn(4) ? mutateText(random, line) : JSON.stringify(mutateValue(random, JSON.parse(line)));
}

/** The outcome of an agent that printed these pieces. No process is started. */
async function outcomeOf(provider: string, pieces: Uint8Array[]) {
  const { agent, process } = await executeAgent({
    runId: "run",
    settings: { provider, prompt: "Work", model: "a/b", timeoutMs: null },
    cwd: "/",
    env: { TZ: "America/New_York" },
    onUsage: (usage) => reportedUsage.parse(usage),
    run({ onStdout, onStderr }) {
      pieces.forEach(onStdout);
      pieces.forEach(onStderr);
      return Promise.resolve({ ending: "exited", exitCode: 0, durationMs: 1 });
    },
  });
  // A crash while reading would be reported as a failure to start.
  assert.equal(process.ending, "exited", process.error);
  return agent;
}

Deno.test("any agent stream gives an outcome that the authority takes, and lines that a terminal can show", async () => {
  const classes = new Set();
  await forSeeds(1500, async (random) => {
    const stream = random.pick(...STREAMS);
    const provider = random.oneIn(4) ? random.pick(...PROVIDERS) : stream.provider;
    const input = stream.lines.map((line) => random.oneIn(2) ? mutateLine(random, line) : line).join("\n");
    const bytes = new TextEncoder().encode(input);
    const cut = random.below(bytes.length + 1);
    const pieces = [bytes.subarray(0, cut), bytes.subarray(cut)];
    classes.add(outcomeSchema.parse(await outcomeOf(provider, pieces)).failure?.class);
    const [whole, split] = [[bytes], pieces].map((parts) => {
      const renderer = createRenderer(provider);
      return [...parts.flatMap((part) => renderer.push(part)), ...renderer.end()];
    });
    assert.deepEqual(split, whole);
    assert.doesNotMatch(whole.join(""), /\p{Cc}/u);
  });
  for (const seen of [undefined, "auth", "usage_limit", "refused", "incomplete"]) assert.ok(classes.has(seen), seen);
});
