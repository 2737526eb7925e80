import type { LoopsApplication } from "../../core/application.ts";
import type { LoopsClient } from "../sdk/sdk.ts";
import { createMcpServer as serverOver } from "./server.ts";
import { toolCatalog } from "./tools.ts";

/** A `Server` of `@modelcontextprotocol/sdk`, typed so that its users need no particular version of that. */
export interface McpServer {
  connect(transport: { start(): Promise<void>; close(): Promise<void> }): Promise<void>;
  close(): Promise<void>;
}

/** One tool, as `loops mcp list-tools` prints it. */
export interface McpToolSummary {
  name: string;
  description: string;
  readOnly: boolean;
}

/**
 * The MCP server over a client. The tools that change or run something are there only with `allowMutations`.
 *
 * @example
 * await createMcpServer(LoopsClient.remote()).connect(new StdioServerTransport());
 */
export function createMcpServer(client: LoopsClient, { allowMutations }: { allowMutations?: boolean } = {}): McpServer {
  return serverOver(client as unknown as LoopsApplication, { version: client.status().version, allowMutations });
}

/** Every tool. */
export const mcpTools: () => Promise<McpToolSummary[]> = toolCatalog;
