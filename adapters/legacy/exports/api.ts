import type { RoleStatus } from "../../sdk/sdk.ts";
import { buildDeploymentStatus } from "./mode.ts";
import { type Removed, removed } from "./removed.ts";

export * from "../../http/public.ts";

/** @deprecated Use `client.status()`. */
export function apiStatus(): { ok: true; service: "loops-api"; status: RoleStatus } {
  return { ok: true, service: "loops-api", status: { ...buildDeploymentStatus(), transport: "http" } };
}

/** @deprecated */
export const createLoopsApiServer: Removed = removed(
  "createLoopsApiServer",
  'serveApi({ client, token }) or "loops server"',
);
/** @deprecated */
export const contractHealthResponse: Removed = removed("contractHealthResponse", "GET /health");
/** @deprecated */
export const main: Removed = removed("main", '"loops api"');
