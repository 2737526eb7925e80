import { readUntil } from "../support/api_serve.ts";
import { Cli, LOOPS_BIN } from "../support/cli.ts";
import { elapsedMs, type Figure, medians, outputOf } from "./measure.ts";

const ROUNDS = 21;
const INITIALIZE = {
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "0" } },
};

/** From starting `loops mcp` to its answer to `initialize`, against the same Deno running an empty file. */
export default async function (): Promise<Figure[]> {
  await using cli = new Cli();
  await Deno.writeTextFile(`${cli.dir}/empty.js`, "");
  const empty = [Deno.execPath(), "run", "--no-config", "--no-lock", `${cli.dir}/empty.js`];
  const ms = await medians(ROUNDS, {
    empty: () => elapsedMs(() => outputOf(empty, cli.env)),
    async handshake() {
      const startedAt = performance.now();
      const options = { args: ["mcp"], env: cli.env, clearEnv: true, stdin: "piped", stdout: "piped" } as const;
      const child = new Deno.Command(LOOPS_BIN, options).spawn();
      const stdin = child.stdin.getWriter();
      await stdin.write(new TextEncoder().encode(`${JSON.stringify(INITIALIZE)}\n`));
      await readUntil(child.stdout, /"serverInfo"/);
      const tookMs = performance.now() - startedAt;
      await Promise.all([stdin.close(), child.stdout.cancel(), child.status]);
      return tookMs;
    },
  });
  const detail = `${ms.handshake.toFixed(1)} ms against ${ms.empty.toFixed(1)} ms`;
  return [{
    name: "MCP start and handshake / empty deno run",
    value: ms.handshake / ms.empty,
    unit: "x",
    atMost: 5,
    detail,
  }];
}
