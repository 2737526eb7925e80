import assert from "node:assert/strict";
import type { Cli } from "./cli.ts";

/** Reads a stream until its text matches, and leaves the rest for later. */
export async function readUntil(stream: ReadableStream<Uint8Array>, pattern: RegExp) {
  let text = "";
  for await (const chunk of stream.values({ preventCancel: true })) {
    const match = pattern.exec(text += new TextDecoder().decode(chunk));
    if (match) return match;
  }
  assert.fail(`The stream ended without ${pattern}: ${text}`);
}

/** The environment of a remote client. */
export function remoteEnv(apiUrl: string, apiKey: string) {
  return { LOOPS_DATA_DIR: undefined, HASNA_LOOPS_API_URL: apiUrl, HASNA_LOOPS_API_KEY: apiKey };
}

/** Starts `loops api serve` on a free port, over the data directory of `host`, which also ends it. */
export async function serveApi(host: Cli, ...flags: string[]) {
  const child = host.spawn(["api", "serve", "--port", "0", "--json", ...flags]);
  const stderr = new Response(child.stderr).text();
  const { url, tokenFile } = JSON.parse((await readUntil(child.stdout, /\{.*\}/s))[0]);
  await child.stdout.cancel();
  const token = (await Deno.readTextFile(tokenFile)).trim();
  return { child, url, token, tokenFile, stderr, env: remoteEnv(url, token) };
}
