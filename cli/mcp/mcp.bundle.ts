// @ts-types="@modelcontextprotocol/sdk/server/stdio"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { isJSONRPCRequest, type RequestId } from "@modelcontextprotocol/sdk/types.js";
import process from "node:process";
import { toolCatalog, type ToolSummary } from "../../adapters/mcp/tools.ts";
import { LoopsError } from "../../core/errors.ts";
import type { ServingFlags } from "../api/serving.ts";
import type { Answer, Call } from "../command.ts";
import type { Connection } from "../connect.ts";
import { interruptible } from "../signals.ts";
import { type Column, table } from "../terminal/layout.ts";
import { warn } from "../terminal/write.ts";
import { mcpServerFor } from "./assemble.ts";

/** Resolves once stdin has ended and every request on it is answered or cancelled, as a pipe's user expects. */
function exhausted(transport: StdioServerTransport): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const open = new Set<RequestId | undefined>();
  const settle = () => process.stdin.readableEnded && open.size === 0 && resolve();
  const { onmessage } = transport;
  const send = transport.send.bind(transport);
  transport.onmessage = (message) => {
    if (isJSONRPCRequest(message)) open.add(message.id);
    else if ("method" in message) open.delete(message.params?.requestId as RequestId);
    onmessage?.(message);
  };
  transport.send = async (message) => {
    await send(message);
    if (!("method" in message)) open.delete(message.id);
    settle();
  };
  process.stdin.once("end", settle);
  process.stdout.once("error", () => resolve());
  return promise;
}

/** `loops mcp`. A signal ends it, and the jobs that it runs. */
export async function serve(call: Call<ServingFlags>): Promise<void> {
  if (call.input.port ?? call.input.tokenFile) {
    throw new LoopsError("USAGE_ERROR", "Cannot use --port or --token-file without --http");
  }
  let connection: Promise<Connection> | undefined;
  const server = mcpServerFor({ ...call, connect: () => connection = call.connect() });
  const ended = Promise.withResolvers<void>();
  server.onerror = (error) => warn(`Cannot handle a message: ${error.message.replace(/\s+/g, " ").slice(0, 200)}`);
  server.onclose = ended.resolve;
  await interruptible(ended.resolve, async () => {
    const transport = new StdioServerTransport();
    await server.connect(transport);
    await Promise.race([exhausted(transport), ended.promise]);
    const embedded = (await connection?.catch(() => undefined))?.embedded;
    embedded?.interrupt();
    await embedded?.idle();
  });
}

/** `loops mcp list-tools` */
export async function listTools(): Promise<Answer> {
  const tools = await toolCatalog();
  const columns: Column<ToolSummary>[] = [
    { title: "TOOL", cell: ({ name }) => name },
    { title: "ACCESS", cell: ({ readOnly }) => readOnly ? "reads" : "changes" },
    { title: "DESCRIPTION", cell: ({ description }) => description },
  ];
  return { json: tools, text: () => table(tools, columns) };
}
