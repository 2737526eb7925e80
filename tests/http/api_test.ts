import assert from "node:assert/strict";
import * as fc from "fast-check";
import { tokenOf } from "../../adapters/http/protocol.ts";
import { loadRoutes } from "../../adapters/http/routes.ts";
import { applicationFrom } from "../../core/application.ts";
import { KEY, listen, loopInput, openApi } from "../support/http.ts";

const MIB = 1024 * 1024;
const ROUTES = await loadRoutes();
const lineOf = ({ method, path }) => `${method} ${path.replace(/\{\w+\}/g, "job")}`;
const outcome = ({ status, body }) => [status, body.error];
const over = (call) => ({ authenticate: () => Promise.resolve({ app: applicationFrom(call), rateKey: "one" }) });

Deno.test("every route reaches its own capability, and only with a key", async () => {
  await using echo = await openApi(over((name) => Promise.resolve({ name })));
  await using api = await openApi();
  for (const route of ROUTES) {
    // Without `data`, an import is in the form of 0.4, which takes several calls.
    const { status, body } = await echo.send(lineOf(route), route.name === "importRows" ? { data: {} } : undefined);
    assert.deepEqual([status, body.ok, body.name], [route.capability.creates ? 201 : 200, true, route.name]);
  }
  for (const line of [...ROUTES.map(lineOf), "GET /status", "GET /v1/status", "GET /v1"]) {
    assert.deepEqual(outcome(await api.send(line, undefined, { "x-api-key": "" })), [401, "missing_token"], line);
  }
  for (const line of ["GET /nowhere", "PUT /v1/loops", "POST /health"]) {
    assert.deepEqual(outcome(await api.send(line, undefined, { "x-api-key": "" })), [403, "route_policy_missing"]);
  }
});

Deno.test("open routes give the role and no mode", async () => {
  await using api = await openApi({
    readiness: () => ({ ready: false, code: "pending_migrations", message: "Migrate" }),
  });
  const role = { version: "1.2.3", authority: "embedded", transport: "http", persistence: "sqlite" };
  const open = (path) => api.send(`GET ${path}`, undefined, { "x-api-key": "" });
  for (const path of ["/health", "/healthz", "/version", "/v1/version"]) {
    const { body } = await open(path);
    assert.partialDeepStrictEqual(body, { status: "ok", service: "loops", ...role });
    assert.ok(!("mode" in body));
  }
  const notReady = { status: 503, body: { status: "not_ready", code: "pending_migrations" } };
  assert.partialDeepStrictEqual(await open("/readyz"), notReady);
  assert.partialDeepStrictEqual((await api.send("GET /status")).body, { ok: true, status: role });
  const file = JSON.parse(await Deno.readTextFile(new URL("../../openapi/loops.json", import.meta.url)));
  assert.deepEqual((await open("/openapi.json")).body.paths, file.paths);
});

Deno.test("the key is x-api-key, else a bearer token", () => {
  const keyOf = (headers) => tokenOf(new Request("http://localhost", { headers }));
  assert.equal(keyOf({ "x-api-key": "a", authorization: "Bearer b" }), "a");
  assert.equal(keyOf({ authorization: "bearer  b" }), "b");
  assert.equal(keyOf({ authorization: "Basic b" }), undefined);
});

Deno.test("a body is not read before its caller is known", async () => {
  await using api = await openApi();
  let pulls = 0;
  const body = new ReadableStream({ pull: () => void pulls++ }, { highWaterMark: 0 });
  assert.equal((await api.send("POST /v1/loops", body, { "x-api-key": "wrong" })).status, 401);
  assert.equal(pulls, 0);
});

Deno.test("authentication hears the operation, a fit request id and a printable subject", async () => {
  const calls = [];
  const app = applicationFrom(() => Promise.resolve({}));
  await using api = await openApi({ authenticate: (call) => (calls.push(call), { app, rateKey: "one" }) });
  const kept = await api.send("DELETE /v1/loops/a%2Fb%00", undefined, { "x-request-id": "trace:1" });
  const replaced = await api.send("GET /v1/loops/-?id=..", undefined, { "x-request-id": "not fit" });
  assert.equal(kept.headers.get("x-request-id"), "trace:1");
  assert.match(replaced.headers.get("x-request-id"), /^[\da-f-]{36}$/);
  assert.partialDeepStrictEqual(calls, [
    { name: "deleteLoop", access: "delete", requestId: "trace:1", subject: "a/b\uFFFD" },
    { name: "getLoop", access: "read", subject: ".." },
  ]);
});

Deno.test("Idempotency-Key makes a write happen once; x-request-id does not", async () => {
  await using api = await openApi();
  await api.app.createLoop(loopInput("job"));
  for (const [header, total] of [["idempotency-key", 1], ["x-request-id", 3]]) {
    for (const _ of [1, 2]) await api.send("POST /v1/loops/job/run-now", { mode: "schedule" }, { [header]: "same" });
    assert.deepEqual(await api.app.countRuns({}), { count: total });
  }
});

Deno.test("bad input is a 4xx that names its cause", async () => {
  await using api = await openApi();
  await api.app.createLoop(loopInput("job"));
  const cron = { ...loopInput("new"), schedule: { type: "cron", expression: "0 24 * * *" } };
  for (
    const [line, body, status, error, cause, headers] of [
      ["POST /v1/loops", '{"token": hunter2}', 400, "invalid_json", /^(?!.*hunter2).*Unexpected token/],
      ["POST /v1/loops", new Uint8Array([34, 255, 34]), 400, "invalid_json", /UTF-8/],
      ["POST /v1/loops", "[".repeat(100_000), 400, "invalid_json", /nested more than 64/],
      ["POST /v1/loops", " ".repeat(MIB + 1), 413, "body_too_large", /1048576 bytes/],
      ["POST /v1/loops", "{}", 415, "unsupported_media_type", /text\/plain/, { "content-type": "text/plain" }],
      ["POST /v1/loops", cron, 422, "validation_failed", /hour/],
      ["POST /v1/loops", [], 422, "invalid_object", /expected an object/],
      ["POST /v1/loops/job/pause", { id: "other" }, 422, "validation_failed", /differs/],
      ["POST /v1/loops/job/pause", {}, 422, "validation_failed", /1-255/, { "idempotency-key": "k".repeat(256) }],
      ["POST /v1/history/prune?dryRun=true", { keepPerLoop: 0 }, 422, "validation_failed", /"dryRun" belongs in/],
      ["GET /v1/loops?colour=red", undefined, 422, "validation_failed", /colour/],
      ["GET /v1/loops?limit=1&limit=2", undefined, 422, "validation_failed", /2 times/],
      ["GET /v1/loops/%00", undefined, 422, "validation_failed", /NUL/],
      ["GET /v1/loops/%zz", undefined, 404, "loop_not_found", /%zz/],
    ]
  ) {
    const answer = await api.send(line, body, headers);
    assert.deepEqual(outcome(answer), [status, error], line);
    assert.match(answer.body.message, cause);
    assert.equal(answer.body.requestId, answer.headers.get("x-request-id"));
  }
});

Deno.test("brackets in strings, a byte order mark and a +json type are fine", async () => {
  await using api = await openApi();
  const body = `\uFEFF${JSON.stringify({ ...loopInput("job"), description: '\\"['.repeat(200) })}`;
  const { status } = await api.send("POST /v1/loops", body, { "content-type": "Application/x+JSON; charset=utf-8" });
  assert.equal(status, 201);
});

Deno.test("no value in any field of any route gives a 500", async () => {
  await using api = await openApi({ shutdown: AbortSignal.abort() });
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("\0", "\ud800", "__proto__", 2 ** 53, -1, 1e308));
  for (const route of ROUTES) {
    const fields = fc.constantFrom("__proto__", "constructor", ...Object.keys(route.input.properties ?? {}));
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(fields, odd), { maxLength: 3 }), async (entries) => {
        const { status } = ["GET", "DELETE"].includes(route.method)
          ? await api.send(`${lineOf(route)}?${new URLSearchParams(entries.map(([k, v]) => [k, JSON.stringify(v)]))}`)
          : await api.send(lineOf(route), Object.fromEntries(entries));
        assert.ok(status < 500, `${route.name}: ${api.logged}`);
      }),
      { seed: 1, numRuns: 15 },
    );
  }
});

Deno.test("a chunked body has the same limit, and runners and receipts a larger one", async () => {
  await using api = await openApi(over(() => Promise.resolve({})));
  await using server = listen(api.hono.fetch);
  const post = async (path, mebibytes) => {
    const parts = ["{}", ...Array(mebibytes).fill(" ".repeat(MIB))];
    const body = ReadableStream.from(parts).pipeThrough(new TextEncoderStream());
    const headers = { "x-api-key": KEY, "content-type": "application/json" };
    const response = await fetch(server.url + path, { method: "POST", headers, body });
    await response.body.cancel();
    return response.status;
  };
  assert.equal(await post("/v1/loops", 1), 413);
  assert.equal(await post("/v1/work/exchange", 2), 200);
  assert.equal(await post("/v1/receipts", 2), 201);
  assert.equal(await post("/v1/receipts", 32), 413);
});

Deno.test("a fault of the server's is logged, and hidden from the caller", async () => {
  const observed = [];
  await using api = await openApi({
    ...over(() => Promise.reject(new Error("relation loops is missing"))),
    observe: (call) => observed.push(call),
  });
  const answer = await api.send("GET /v1/loops");
  assert.deepEqual(outcome(answer), [500, "internal_error"]);
  assert.doesNotMatch(answer.body.message, /relation/);
  assert.match(api.logged.join(), new RegExp(`${answer.body.requestId}.*relation loops is missing`));
  assert.partialDeepStrictEqual(observed, [{ name: "listLoops", status: 500 }]);
});

Deno.test("each key has its own rate", async () => {
  const app = applicationFrom(() => Promise.resolve({}));
  const authenticate = ({ request }) => ({ app, rateKey: tokenOf(request) });
  await using api = await openApi({ authenticate, requestsPerSecond: 0.001 });
  assert.equal((await api.send("GET /v1/loops")).status, 200);
  const refused = await api.send("GET /v1/loops");
  assert.deepEqual(outcome(refused), [429, "rate_limited"]);
  assert.ok(Number(refused.headers.get("retry-after")) > 900);
  assert.equal((await api.send("GET /v1/loops", undefined, { "x-api-key": "other" })).status, 200);
});

Deno.test("shutdown ends a long poll with a normal answer", async () => {
  const shutdown = new AbortController();
  const waiting = Promise.withResolvers();
  const untilAborted = (_name, _input, { signal }) =>
    new Promise((resolve) => waiting.resolve(signal.addEventListener("abort", () => resolve({ ready: false }))));
  await using api = await openApi({ ...over(untilAborted), shutdown: shutdown.signal });
  const answer = api.send("POST /v1/work/await");
  await waiting.promise;
  shutdown.abort();
  assert.partialDeepStrictEqual(await answer, { status: 200, body: { ok: true, ready: false } });
});
