import type { Server } from "@modelcontextprotocol/sdk/server";
// @ts-types="@modelcontextprotocol/sdk/server/webStandardStreamableHttp"
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { LoopsError, quote } from "../../core/errors.ts";
import { checkToken, type Listener, listenOnLoopback, LOOPBACK_HOST } from "../http/loopback.ts";

function checkOrigin({ headers }: Request): void {
  const origin = headers.get("origin");
  if (origin !== null && !LOOPBACK_HOST.test(URL.parse(origin)?.host ?? "")) {
    throw new LoopsError("ROUTE_POLICY_MISSING", `Cannot answer a page of ${quote(origin)}`);
  }
}

/** Serves stateless Streamable HTTP at `/mcp`, on loopback, to callers that have the token. */
export function serveMcpOverHttp(
  createServer: () => Server,
  { token, port, log }: { token: string; port: number; log(message: string): void },
): Listener {
  return listenOnLoopback({ port, log }, async (request) => {
    checkOrigin(request);
    const { pathname } = new URL(request.url);
    if (pathname === "/health") return Response.json({ status: "ok", name: "loops" });
    checkToken(request, token);
    if (pathname !== "/mcp") throw new LoopsError("ROUTE_POLICY_MISSING", `Cannot serve ${quote(pathname)}: use /mcp`);
    // Without sessions there is nothing to stream between calls, and nothing to end.
    if (request.method !== "POST") return new Response(null, { status: 405, headers: { allow: "POST" } });
    const server = createServer();
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    try {
      return await transport.handleRequest(request);
    } finally {
      await server.close();
    }
  });
}
