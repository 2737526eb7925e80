import type { LoopsApplication } from "../../core/application.ts";
import { misconfigured } from "../../core/roles/settings.ts";
import document from "../../openapi/loops.json" with { type: "text" };
import type { LoopsClient } from "../sdk/sdk.ts";

/** What `serveApi` serves, and to whom. */
export interface ServeApiOptions {
  client: LoopsClient;
  /** Whoever has it can do all that the client can. At least 16 printable ASCII characters, with no spaces. */
  token: string;
  /** Default: any free port. */
  port?: number;
}

/**
 * Serves a client's application on loopback, as `loops api serve` does. Needs Deno.
 *
 * @example
 * const { url, close } = await serveApi({ client: LoopsClient.embedded(), token });
 */
export async function serveApi(options: ServeApiOptions): Promise<{ url: string; close(): Promise<void> }> {
  const { client, token, port = 0 } = options;
  if (!("Deno" in globalThis)) throw misconfigured('Cannot serve the API outside Deno: run "loops api serve"');
  const [{ serveLocalApi }, { checkTokenStrength }] = await Promise.all([
    import("./local.ts"),
    import("./local_token.ts"),
  ]);
  checkTokenStrength(token);
  const { version, ...status } = client.status();
  const app = client as unknown as LoopsApplication;
  return serveLocalApi({ app, token, port, version, status: { ...status, transport: "http" }, log: console.warn });
}

/** The OpenAPI description of the API. */
export function openApiDocument(): object {
  return JSON.parse(document);
}
