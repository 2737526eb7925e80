import { serveMcpOverHttp } from "../../adapters/mcp/http.ts";
import { present } from "../../core/roles/settings.ts";
import { serveUntilSignalled, type ServingFlags } from "../api/serving.ts";
import type { Call } from "../command.ts";
import { warn } from "../terminal/write.ts";
import { atMostOne } from "../values.ts";
import { mcpServerFor } from "./assemble.ts";

const DEFAULT_PORT = 8890;

/** `loops mcp --http` */
export function serve(call: Call<ServingFlags & { http?: boolean; stdio?: boolean }>): Promise<void> {
  atMostOne(call.input, "http", "stdio");
  const input = { port: present(call.env.MCP_HTTP_PORT), ...call.input };
  return serveUntilSignalled({ ...call, input }, {
    defaultPort: DEFAULT_PORT,
    tokenName: "mcp.token",
    path: "/mcp",
    listen: (options) => serveMcpOverHttp(() => mcpServerFor(call), { ...options, log: warn }),
  });
}
