import { createMcpServer, type McpServer, mcpTools, type McpToolSummary } from "../../mcp/public.ts";
import { allowsMutations } from "../../mcp/refusals.ts";
import { ambientEnv } from "./ambient.ts";
import { ambientClient } from "./client.ts";

export * from "../../mcp/public.ts";

/** @deprecated Use `createMcpServer(client)`. */
export function createLoopsMcpServer(): McpServer {
  return createMcpServer(ambientClient(), { allowMutations: allowsMutations(ambientEnv()) });
}

/** @deprecated Use `mcpTools()`. */
export const LOOPS_MCP_TOOLS: readonly McpToolSummary[] = await mcpTools();

/** @deprecated Use `mcpTools()`. */
export const listToolsForCli = (): readonly McpToolSummary[] => LOOPS_MCP_TOOLS;
