import type { Server } from "@modelcontextprotocol/sdk/server";
import { allowsMutations } from "../../adapters/mcp/refusals.ts";
import { createMcpServer } from "../../adapters/mcp/server.ts";
import { applicationFrom } from "../../core/application.ts";
import type { Call } from "../command.ts";
import { VERSION } from "../version.ts";

/** An MCP server for the call's authority. The store opens when a tool first needs it. */
export function mcpServerFor({ plan, env, connect }: Call): Server {
  const app = applicationFrom(async (name, input, options) => (await connect()).app[name](input as never, options));
  return createMcpServer(app, {
    version: VERSION,
    allowMutations: allowsMutations(env),
    local: plan.kind !== "embedded_client" ? undefined : {
      dataDir: plan.dataDir,
      open: async () => (await connect()).embedded!,
      place: { cwd: Deno.cwd(), path: env.PATH },
    },
  });
}
