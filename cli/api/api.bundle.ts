import { serveLocalApi } from "../../adapters/http/local.ts";
import { misconfigured } from "../../core/roles/settings.ts";
import { describeRole } from "../../core/roles/status.ts";
import type { Call } from "../command.ts";
import { warn } from "../terminal/write.ts";
import { VERSION } from "../version.ts";
import { serveUntilSignalled, type ServingFlags } from "./serving.ts";

const DEFAULT_PORT = 8788;

/** `loops api serve` */
export function serve(call: Call<ServingFlags>): Promise<void> {
  if (call.plan.kind !== "embedded_client") {
    throw misconfigured("Cannot serve the API as a remote client: it serves only the store on this machine");
  }
  const status = describeRole({ ...call.plan, transport: "http" });
  return serveUntilSignalled(call, {
    defaultPort: DEFAULT_PORT,
    tokenName: "api.token",
    listen: async (options) =>
      serveLocalApi({ ...options, app: (await call.connect()).app, status, version: VERSION, log: warn }),
  });
}
