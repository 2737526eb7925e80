import type { Hono } from "hono";
import type { LoopsApplication } from "../../core/application.ts";
import { LoopsError } from "../../core/errors.ts";
import { createHttpApi, type HttpApiOptions } from "./api.ts";
import { checkToken, type Listener, listenOnLoopback } from "./loopback.ts";

/** The API of one user's application. */
export interface LocalApiOptions extends Pick<HttpApiOptions, "status" | "version" | "log"> {
  app: LoopsApplication;
  token: string;
  /** 0 takes any free port. */
  port: number;
  /** Adds routes beside those of the API. */
  extend?(api: Hono): void;
}

function authenticator({ app, token }: LocalApiOptions): HttpApiOptions["authenticate"] {
  return ({ request, access }) => {
    checkToken(request, token);
    if (access === "runner") {
      throw new LoopsError("WRONG_TOKEN_KIND", 'Cannot serve a runner from an embedded store: use "loops server"');
    }
    return Promise.resolve({ app, rateKey: "owner" });
  };
}

/** Serves the API on loopback, to callers that have the token. Closing it ends long polls. */
export async function serveLocalApi(options: LocalApiOptions): Promise<Listener> {
  const { status, version, log } = options;
  const shutdown = new AbortController();
  const api = await createHttpApi({
    status,
    version,
    log,
    authenticate: authenticator(options),
    webhookTenants: () => Promise.resolve([options.app]),
    readiness: () => Promise.resolve({ ready: true }),
    shutdown: shutdown.signal,
  });
  options.extend?.(api);
  const { url, close } = listenOnLoopback(options, (request) => api.fetch(request));
  return {
    url,
    close() {
      shutdown.abort();
      return close();
    },
  };
}
