import type { LoopsApplication } from "../../core/application.ts";
import { LoopsError, messageOf, quote } from "../../core/errors.ts";
import { misconfigured } from "../../core/roles/settings.ts";
import { createHttpApi, type HttpApiOptions, tokenOf } from "./api.ts";
import { isSameToken } from "./local_token.ts";
import { requestIdOf, respondWithError } from "./respond.ts";

/** Any port, because a tunnel may change it. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** The API of one user's application. */
export interface LocalApiOptions extends Pick<HttpApiOptions, "status" | "version" | "log"> {
  app: LoopsApplication;
  token: string;
  /** 0 takes any free port. */
  port: number;
}

/** A listening local API. */
export interface LocalApi {
  url: string;
  /** Takes no more requests, ends long polls, and resolves once the rest have their answers. */
  close(): Promise<void>;
}

function authenticator({ app, token }: LocalApiOptions): HttpApiOptions["authenticate"] {
  return ({ request, access }) => {
    const given = tokenOf(request);
    if (given === undefined) throw new LoopsError("MISSING_TOKEN", "Cannot accept a request without a bearer token");
    if (!isSameToken(given, token)) {
      throw new LoopsError("UNBOUND_KEY", "Cannot accept the token: it is not this API's");
    }
    if (access === "runner") {
      throw new LoopsError("WRONG_TOKEN_KIND", 'Cannot serve a runner from an embedded store: use "loops server"');
    }
    return Promise.resolve({ app, rateKey: "owner" });
  };
}

/** Serves the API on loopback, to callers that have the token. */
export async function serveLocalApi(options: LocalApiOptions): Promise<LocalApi> {
  const { status, version, log, port } = options;
  const shutdown = new AbortController();
  const api = await createHttpApi({
    status,
    version,
    log,
    authenticate: authenticator(options),
    readiness: () => Promise.resolve({ ready: true }),
    shutdown: shutdown.signal,
  });
  const handle = (request: Request): Response | Promise<Response> => {
    // A web page whose own name has been pointed at loopback still sends that name.
    const host = request.headers.get("host") ?? "";
    if (LOOPBACK_HOST.test(host)) return api.fetch(request);
    const message = `Cannot answer for the host ${quote(host)}: use 127.0.0.1 or localhost`;
    return respondWithError(new LoopsError("ROUTE_POLICY_MISSING", message), requestIdOf(request), log);
  };
  try {
    const server = Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, handle);
    return {
      url: `http://127.0.0.1:${server.addr.port}`,
      close() {
        shutdown.abort();
        return server.shutdown();
      },
    };
  } catch (error) {
    throw misconfigured(`Cannot listen on port ${port}: ${messageOf(error)}`);
  }
}
