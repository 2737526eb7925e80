import assert from "node:assert/strict";
import { mcpOverStdio } from "../support/mcp.ts";
import { Capped } from "./capped.ts";
import { REFUSALS } from "./refusals.ts";
import { AGENT, COMMAND, createCommand, createLoop, DAILY, standInForClaude, times, x } from "./shapes.ts";

const PAGE = Deno.readTextFileSync(new URL("../../docs/limits.md", import.meta.url));
const LIMITS = new Map(
  [...PAGE.matchAll(/^\| (.+?) +\| ([\d,]+) +\|/gm)].map(([, what, most]) => [what, Number(most.replaceAll(",", ""))]),
);

/** Refusals that give their limit in other words than its digits. */
const WORDED = /100 years|1 MiB|1 MB|Too many requests|does not have the form/;

async function runAgent(c: Capped, path: string) {
  const { answer } = await createLoop(c, { target: { ...AGENT, path } });
  return (await c.loops(["run-now", answer.loop.id, "--show-output"])).answer;
}

/** Whether something of size `n` comes through whole. */
const CUTS = {
  async "Records in a page"(c, n) {
    const loops = times(n, (at) => ({ name: `page-${at}`, labels: ["page"], schedule: DAILY, target: COMMAND }));
    await c.http("POST /v1/definitions/apply", { loops });
    return (await c.http(`GET /v1/loops?labels=page&limit=${n}`)).answer.loops.length === n;
  },
  async "Bytes of an attempt's output"(c, n) {
    // The store drops whole chunks.
    if (n % 2 === 1) n += 256 * 1024;
    const { answer } = await createCommand(c, { command: "head", args: ["-c", `${n}`, "/dev/zero"] });
    await c.loops(["run-now", answer.loop.id]);
    return (await c.run(["logs", answer.loop.id])).bytes.filter((byte) => byte === 0).length === n;
  },
  "Characters in a line from an agent": async (c, n) =>
    (await runAgent(c, standInForClaude(c, 1, n))).status === "succeeded",
  "Characters in an agent's final text": async (c, n) =>
    (await runAgent(c, standInForClaude(c, n))).finalText.length === n,
  async "Characters in an MCP answer, before its paging fields"(c, n) {
    await using mcp = await mcpOverStdio(c);
    const show = async (length) => {
      const { answer } = await createCommand(c, { args: [x(100_000), x(length)] });
      return await mcp.call("show", { idOrName: answer.loop.id });
    };
    const answer = await show(n - JSON.stringify(await show(0)).length);
    assert.ok(JSON.stringify(answer).length <= n);
    return !answer.truncated;
  },
};

Deno.test("the page's limits are the ones that are tried", () => {
  assert.deepEqual([...LIMITS.keys()], Object.keys({ ...REFUSALS, ...CUTS }));
});

Deno.test("input at a limit is taken, and one more is refused by name", async (t) => {
  await using c = new Capped();
  for (const [what, attempt] of Object.entries(REFUSALS)) {
    await t.step(what, async () => {
      const most = LIMITS.get(what)!;
      for (const { accepted, message } of [await attempt(c, most)].flat()) assert.ok(accepted, message);
      for (const { accepted, message } of [await attempt(c, most + 1)].flat()) {
        assert.ok(!accepted, "One more was taken");
        assert.ok(message!.includes(`${most}`) || WORDED.test(message!), message);
      }
    });
  }
});

Deno.test("what is at a limit is kept whole, and one more is cut", async (t) => {
  await using c = new Capped();
  for (const [what, isWhole] of Object.entries(CUTS)) {
    const most = LIMITS.get(what)!;
    await t.step(
      what,
      async () => assert.deepEqual([await isWhole(c, most), await isWhole(c, most + 1)], [true, false]),
    );
  }
});
