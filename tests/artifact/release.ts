import { createHash } from "node:crypto";

type Files = Record<string, string | Uint8Array>;

/** What `sha256sum` would print for these files. */
export function checksums(files: Files): string {
  const line = ([name, content]) => `${createHash("sha256").update(content).digest("hex")}  ${name}\n`;
  return Object.entries(files).map(line).join("");
}

/** A release's files on loopback, in any directory. `paths` holds what was asked for. */
export function serveRelease(files: Files) {
  const paths: string[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    paths.push(new URL(request.url).pathname);
    const content = files[request.url.split("/").at(-1)];
    return new Response(content ?? "Not found", { status: content === undefined ? 404 : 200 });
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, paths, [Symbol.asyncDispose]: () => server.shutdown() };
}
