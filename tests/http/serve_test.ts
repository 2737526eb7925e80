import assert from "node:assert/strict";
import { readUntil, remoteEnv, serveApi } from "../support/api_serve.ts";
import { Cli, eventually } from "../support/cli.ts";

/** `fetch` does not let its caller choose the Host header. */
async function statusForHost(url: string, host: string, token: string) {
  using connection = await Deno.connect({ hostname: "127.0.0.1", port: Number(new URL(url).port) });
  await connection.write(
    new TextEncoder().encode(`GET /v1/loops HTTP/1.1\r\nHost: ${host}\r\nx-api-key: ${token}\r\n\r\n`),
  );
  return Number((await readUntil(connection.readable, /^HTTP\/1.1 (\d+)/))[1]);
}

Deno.test("api status serves nothing and creates nothing", async () => {
  await using cli = new Cli();
  const expected = { ok: true, service: "loops-api", status: { authority: "embedded", transport: "http" } };
  assert.partialDeepStrictEqual(await cli.json(["api"]), expected);
  assert.deepEqual([...Deno.readDirSync(cli.dir)], []);
});

Deno.test("api serve admits only its token, its own host names and client routes", async () => {
  await using host = new Cli();
  const { url, token, tokenFile, child, stderr } = await serveApi(host);
  assert.equal(Deno.statSync(tokenFile).mode & 0o777, 0o600);
  const ask = async (path, key, method = "GET") => {
    const response = await fetch(url + path, { method, headers: key ? { authorization: `Bearer ${key}` } : {} });
    return [response.status, (await response.json()).error];
  };
  assert.deepEqual(await ask("/v1/loops", token), [200, undefined]);
  assert.deepEqual(await ask("/ready"), [200, undefined]);
  assert.deepEqual(await ask("/v1/loops"), [401, "missing_token"]);
  assert.deepEqual(await ask("/v1/loops", token.slice(1)), [401, "unbound_key"]);
  assert.deepEqual(await ask("/v1/work/exchange", token, "POST"), [403, "wrong_token_kind"]);
  assert.equal(await statusForHost(url, "localhost:9", token), 200);
  assert.equal(await statusForHost(url, "localhost.rebound.invalid", token), 403);
  assert.match((await host.run(["api", "serve", "--port", new URL(url).port])).stderr, /Cannot listen on port/);
  child.kill("SIGTERM");
  assert.equal((await child.status).code, 0);
  assert.match(await stderr, /^Shutting down/m);
  assert.equal((await serveApi(host)).token, token);
});

Deno.test("api serve takes a token file, but no weak or exposed one, and no remote role", async () => {
  await using host = new Cli();
  const file = `${host.dir}/token`;
  for (const [text, mode, cause] of [["short", 0o600, /16 or more/], ["a-long-enough-dummy", 0o644, /chmod 600/]]) {
    Deno.writeTextFileSync(file, text, { mode });
    const { code, stderr } = await host.run(["api", "serve", "--port", "0", "--token-file", file]);
    assert.equal(code, 78);
    assert.match(stderr, cause);
  }
  Deno.writeTextFileSync(file, "\uFEFFa-long-enough-dummy\r\n", { mode: 0o600 });
  const { url, env } = await serveApi(host, "--token-file", file);
  assert.deepEqual(await host.json(["list"], { env: remoteEnv(url, "a-long-enough-dummy") }), []);
  assert.equal((await host.run(["api", "serve", "--port", "0"], { env })).code, 78);
});

Deno.test("api serve lets its jobs drain, and stops them at a second signal", async () => {
  await using host = new Cli();
  const { url, token, child } = await serveApi(host);
  await host.create("short", "until test -e go; do sleep 0.05; done", "--every", "1h");
  await host.create("long", "sleep 600", "--every", "1h");
  const latest = async (name) => (await host.json(["runs", name]))[0].status;
  for (const name of ["short", "long"]) {
    const headers = { "x-api-key": token, "content-type": "application/json" };
    const body = JSON.stringify({ mode: "execute", wait: false });
    await (await fetch(`${url}/v1/loops/${name}/run-now`, { method: "POST", headers, body })).json();
    await eventually(`${name} to start`, async () => await latest(name) === "running");
  }
  child.kill("SIGTERM");
  await eventually("the port to close", () => fetch(`${url}/health`).then((r) => r.body.cancel(), () => true));
  Deno.writeTextFileSync(`${host.dir}/go`, "");
  await eventually("the short job to end", async () => await latest("short") === "succeeded");
  child.kill("SIGTERM");
  assert.equal((await child.status).code, 0);
  assert.match((await host.json(["runs", "long"]))[0].error, /interrupted/);
});
