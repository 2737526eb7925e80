import assert from "node:assert/strict";
import { eventually } from "../support/cli.ts";

/** A receiver on loopback that records what it gets. `answer` may be replaced at any time. */
export class Receiver {
  readonly requests = [];
  answer: (request: Request) => Response | Promise<Response> = () => new Response("ok");
  readonly #closing = Promise.withResolvers<void>();
  readonly #server;

  constructor(options = {}) {
    this.#server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {}, ...options }, async (request) => {
      const url = new URL(request.url);
      const seen = { url, method: request.method, headers: new Headers(request.headers), body: await request.text() };
      this.requests.push(seen);
      return this.answer(request);
    });
  }

  get port(): number {
    return this.#server.addr.port;
  }

  url(path = "/hook"): string {
    return `http://${this.#server.addr.hostname}:${this.port}${path}`;
  }

  /** An answer that comes only when the test is over. */
  silence = () => this.#closing.promise.then(() => new Response("late"));

  /** The webhooks that came, parsed. */
  alerts(path = "/hook") {
    return this.requests.filter(({ url }) => url.pathname === path).map(({ body }) => JSON.parse(body));
  }

  until(event: string, path?: string) {
    return eventually(`a ${event} alert`, () => this.alerts(path).find((alert) => alert.event === event));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closing.resolve();
    await this.#server.shutdown();
  }
}

/** Checks a webhook's signature as a receiver would. */
export async function assertSigned({ headers, body }, secret: string): Promise<void> {
  const bytes = Uint8Array.fromBase64(secret.slice("whsec_".length));
  const key = await crypto.subtle.importKey("raw", bytes, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signed = new TextEncoder().encode(`${headers.get("webhook-id")}.${headers.get("webhook-timestamp")}.${body}`);
  const signature = new Uint8Array(await crypto.subtle.sign("HMAC", key, signed)).toBase64();
  assert.equal(headers.get("webhook-signature"), `v1,${signature}`);
}

/** Puts a `sendmail` in `dir/bin`, which is on every worker's PATH for that home. It appends to `dir/mail`. */
export function installSendmail(dir: string): void {
  Deno.mkdirSync(`${dir}/bin`, { recursive: true });
  const script = `#!/bin/sh\nmessage=$(cat)\nprintf 'ARGS %s\\n%s\\n' "$*" "$message" >> '${dir}/mail'\n`;
  Deno.writeTextFileSync(`${dir}/bin/sendmail`, script, { mode: 0o755 });
}

/** A file's text, or none while it does not exist. */
export const textOf = (path: string) => Deno.readTextFile(path).catch(() => "");
