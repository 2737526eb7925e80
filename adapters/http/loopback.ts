import { LoopsError, messageOf, quote } from "../../core/errors.ts";
import { misconfigured } from "../../core/roles/settings.ts";
import { isSameToken } from "./local_token.ts";
import { tokenOf } from "./protocol.ts";
import { requestIdOf, respondWithError } from "./respond.ts";

/** Any port, because a tunnel may change it. */
export const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** Something that listens for one user. */
export interface Listener {
  url: string;
  /** Takes no more requests, and resolves once the rest have their answers. */
  close(): Promise<void>;
}

/** Refuses a request that lacks the token. */
export function checkToken(request: Request, token: string): void {
  const given = tokenOf(request);
  if (given === undefined) throw new LoopsError("MISSING_TOKEN", "Cannot accept a request without a bearer token");
  if (!isSameToken(given, token)) throw new LoopsError("UNBOUND_KEY", "Cannot accept the token: it is not this API's");
}

/** Answers requests that are addressed to loopback. Port 0 takes any free one. */
export function listenOnLoopback(
  { port, log }: { port: number; log(message: string): void },
  handle: (request: Request) => Response | Promise<Response>,
): Listener {
  const guarded = async (request: Request): Promise<Response> => {
    try {
      // A web page whose own name has been pointed at loopback still sends that name.
      const host = request.headers.get("host") ?? "";
      if (LOOPBACK_HOST.test(host)) return await handle(request);
      const message = `Cannot answer for the host ${quote(host)}: use 127.0.0.1 or localhost`;
      throw new LoopsError("ROUTE_POLICY_MISSING", message);
    } catch (error) {
      return respondWithError(error, requestIdOf(request), log);
    }
  };
  try {
    const server = Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, guarded);
    return { url: `http://127.0.0.1:${server.addr.port}`, close: () => server.shutdown() };
  } catch (error) {
    throw misconfigured(`Cannot listen on port ${port}: ${messageOf(error)}`);
  }
}
