import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import assert from "node:assert/strict";
import { request } from "node:http";
import { isAlive, pidIn } from "../server/deployment.ts";
import { readUntil, remoteEnv } from "../support/api_serve.ts";
import { Cli } from "../support/cli.ts";
import { mcpClient, mcpOverStdio, MUTATIONS } from "../support/mcp.ts";

const message = (id, method, params = {}) => `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`;

Deno.test("stdout holds only protocol, and every request is answered before the end of stdin ends it", async () => {
  await using cli = new Cli();
  await cli.create("noisy", "echo out; echo err >&2", "--every", "1d");
  const stdin = [
    message(1, "initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "t", version: "0" },
    }),
    "not json\r\n",
    message(2, "tools/call", { name: "loops_run_now", arguments: { idOrName: "noisy", mode: "execute" } }),
    message(3, "tools/call", { name: "loops_list" }),
  ].join("");
  const { code, stdout, stderr } = await cli.run(["mcp"], { env: MUTATIONS, stdin });
  const answers = stdout.trimEnd().split("\n").map((line) => JSON.parse(line)).sort((a, b) => a.id - b.id);
  assert.deepEqual([code, answers.map(({ id }) => id)], [0, [1, 2, 3]]);
  assert.equal(answers[1].result.structuredContent.run.status, "succeeded");
  assert.match(stderr, /Cannot handle a message/);
  const refused = await cli.run(["mcp"], { env: { HASNA_LOOPS_API_URL: "http://127.0.0.1:1" } });
  assert.deepEqual([refused.code, refused.stdout], [78, ""]);
});

Deno.test("a signal ends the server and the job that it was running", async () => {
  await using cli = new Cli();
  await cli.create("long", "echo $$ > pid; exec sleep 600", "--every", "1d");
  await using mcp = await mcpOverStdio(cli, MUTATIONS);
  const running = mcp.call("run_now", { idOrName: "long", mode: "execute" }).catch(() => {});
  const pid = await pidIn(`${cli.dir}/pid`);
  const closed = new Promise((resolve) => mcp.client.onclose = resolve);
  Deno.kill(mcp.client.transport.pid, "SIGTERM");
  await Promise.all([running, closed]);
  assert.equal(isAlive(pid), false);
  assert.match((await cli.json(["runs", "long"]))[0].error, /interrupted/);
});

Deno.test("over HTTP it needs the token, a loopback Host and no foreign Origin", async () => {
  await using cli = new Cli();
  await cli.create("seen", "true", "--every", "1d");
  const child = cli.spawn(["mcp", "--http", "--json"], { env: { MCP_HTTP_PORT: "0" } });
  const { url, tokenFile } = JSON.parse((await readUntil(child.stdout, /\{.*\}/s))[0]);
  const authorization = `Bearer ${(await Deno.readTextFile(tokenFile)).trim()}`;
  const statusOf = (headers) =>
    new Promise((resolve, reject) => {
      const json = { "content-type": "application/json", accept: "application/json, text/event-stream" };
      request(url, { method: "POST", agent: false, headers: { ...json, ...headers } }, (response) => {
        response.resume().on("end", () => resolve(response.statusCode));
      }).on("error", reject).end(message(1, "ping"));
    });
  assert.equal(await statusOf({ authorization }), 200);
  assert.equal(await statusOf({ authorization, origin: "http://localhost:3000" }), 200);
  assert.equal(await statusOf({}), 401);
  assert.equal(await statusOf({ authorization: "Bearer wrong" }), 401);
  assert.equal(await statusOf({ authorization, host: "example.test" }), 403);
  assert.equal(await statusOf({ authorization, origin: "https://example.test" }), 403);
  assert.equal(await statusOf({ authorization, origin: "null" }), 403);
  {
    const requestInit = { headers: { authorization } };
    await using mcp = await mcpClient(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
    assert.equal((await mcp.call("list")).loops[0].name, "seen");
  }
  child.kill("SIGTERM");
  await Promise.all([child.stdout.cancel(), new Response(child.stderr).text()]);
  assert.equal((await child.status).code, 0);
});

Deno.test("a server that cannot be reached is an error, not an empty list or a local store", async () => {
  await using cli = new Cli();
  await using mcp = await mcpOverStdio(cli, remoteEnv("http://127.0.0.1:1", "key"));
  await assert.rejects(mcp.call("list"), { code: "REMOTE_UNREACHABLE" });
  assert.deepEqual([...Deno.readDirSync(cli.dir)], []);
});
