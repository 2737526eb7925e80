import { openEmbedded } from "../../adapters/embedded/open.ts";
import { createHttpApi, type HttpApiOptions } from "../../adapters/http/api.ts";
import { tokenOf } from "../../adapters/http/protocol.ts";
import { connectRemote } from "../../adapters/sdk/remote.ts";
import { LoopsError } from "../../core/errors.ts";
import { describeRole } from "../../core/roles/status.ts";

/** The key that `openApi` accepts. */
export const KEY = "dummy-key-for-tests";

/** The input that creates an hourly shell loop. */
export function loopInput(name: string, command = "true") {
  return {
    name,
    schedule: { type: "interval" as const, everyMs: 3_600_000 },
    target: { type: "command" as const, command, shell: true },
  };
}

/** A server on a free loopback port, which `await using` stops. */
export function listen(handler: (request: Request) => Response | Promise<Response>) {
  const stopping = new AbortController();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {}, signal: stopping.signal }, handler);
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    async [Symbol.asyncDispose]() {
      stopping.abort();
      await server.finished;
    },
  };
}

/** The API over a scratch embedded store, in this process, which `await using` cleans up. */
export async function openApi(overrides: Partial<HttpApiOptions> = {}) {
  const dataDir = await Deno.makeTempDir({ prefix: "loops-test-" });
  const logged: string[] = [];
  const log = (message: string) => void logged.push(message);
  const embedded = await openEmbedded({ dataDir, env: { PATH: "/usr/bin:/bin" }, warn: log });
  const hono = await createHttpApi({
    authenticate({ request }) {
      if (tokenOf(request) !== KEY) throw new LoopsError("MISSING_TOKEN", "Cannot accept a request without the key");
      return Promise.resolve({ app: embedded.app, rateKey: KEY });
    },
    status: describeRole({ kind: "embedded_client", transport: "http", dataDir }),
    version: "1.2.3",
    readiness: () => Promise.resolve({ ready: true }),
    log,
    ...overrides,
  });
  const fetch = async (url: string, init?: RequestInit) => await hono.request(url, init);
  return {
    app: embedded.app,
    hono,
    fetch,
    logged,
    remote: connectRemote({ apiUrl: "http://localhost", apiKey: KEY, fetch }),
    /** Sends `METHOD /path` with the key, and with `body` as JSON unless it is text or a stream. */
    async send(line: string, body?: unknown, headers: Record<string, string> = {}) {
      const [method, path] = line.split(" ");
      const isRaw = typeof body === "string" || body instanceof ReadableStream || body instanceof Uint8Array;
      const response = await fetch(path!, {
        method,
        headers: { "x-api-key": KEY, "content-type": "application/json", ...headers },
        body: isRaw ? body as BodyInit : JSON.stringify(body),
      });
      return { status: response.status, headers: response.headers, body: await response.json() };
    },
    async [Symbol.asyncDispose]() {
      embedded.interrupt();
      await embedded.close();
      await Deno.remove(dataDir, { recursive: true });
    },
  };
}
