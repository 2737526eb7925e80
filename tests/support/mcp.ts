import { Client } from "@modelcontextprotocol/sdk/client";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import assert from "node:assert/strict";
import { type Cli, LOOPS_BIN } from "./cli.ts";

export const MUTATIONS = { LOOPS_MCP_ALLOW_MUTATIONS: "1" };

/** The SDK's own client on a transport. It checks each answer against the tool's output schema. */
export async function mcpClient(transport) {
  const client = new Client({ name: "test", version: "0" });
  const faults = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(transport);
  const { tools } = await client.listTools();
  return {
    client,
    tools,
    /** The answer of a tool, or its error thrown with the code. */
    async call(name, input = {}) {
      const { isError, content, structuredContent } = await client.callTool({
        name: `loops_${name}`,
        arguments: input,
      });
      const answer = JSON.parse(content[0].text);
      if (isError) throw Object.assign(new Error(answer.error.message), answer.error);
      assert.deepEqual(structuredContent, answer);
      return answer;
    },
    async [Symbol.asyncDispose]() {
      assert.deepEqual(faults, []);
      await client.close();
    },
  };
}

/** A client of `loops mcp` on stdio. */
export function mcpOverStdio(cli: Cli, variables = {}) {
  const env = Object.fromEntries(Object.entries({ ...cli.env, ...variables }).filter(([, value]) => value));
  return mcpClient(new StdioClientTransport({ command: LOOPS_BIN, args: ["mcp"], env, cwd: cli.dir }));
}
