import assert from "node:assert/strict";
import * as fc from "fast-check";
import { connectRemote } from "../../adapters/sdk/remote.ts";
import { CAPABILITY_NAMES } from "../../core/capabilities.ts";
import { KEY, listen, loopInput, openApi } from "../support/http.ts";

const answering = (respond, options = {}) =>
  connectRemote({ apiUrl: "http://localhost", apiKey: KEY, retries: 0, fetch: respond, ...options });

Deno.test("the remote client has every capability", async () => {
  await using api = await openApi();
  assert.deepEqual(Object.keys(api.remote).sort(), CAPABILITY_NAMES.toSorted());
});

Deno.test("any name works as an id, over a real connection", async () => {
  await using api = await openApi();
  await using server = listen(api.hono.fetch);
  const remote = connectRemote({ apiUrl: server.url, apiKey: KEY });
  const awkward = [
    "count",
    ".",
    "..",
    "-",
    "a/b",
    "a/../b",
    "100%",
    "%2e%2e",
    "a?b=c&d#e",
    "a b+c",
    "été 🌙",
    "a\\b",
    "1",
  ];
  const random = await fc.sample(fc.string().map((name) => `${name}x`.trim()), { seed: 1, numRuns: 15 });
  for (const name of new Set([...awkward, ...random])) {
    const { loop } = await remote.createLoop(loopInput(name));
    assert.deepEqual(await remote.getLoop({ id: name }), { loop });
    assert.equal((await remote.pauseLoop({ id: name })).loop.id, loop.id);
    assert.deepEqual((await remote.listLoops({ name })).loops.map(({ id }) => id), [loop.id]);
    assert.deepEqual(await remote.deleteLoop({ id: name }), { deleted: true });
  }
});

Deno.test("a refusal has the same code and message as in process", async () => {
  await using api = await openApi();
  await api.app.createLoop(loopInput("taken"));
  for (
    const [name, input] of [
      ["getLoop", { id: "missing" }],
      ["getLoop", { id: "" }],
      ["getRun", { id: "taken" }],
      ["createLoop", loopInput("taken")],
      ["createLoop", loopInput("")],
      ["createLoop", { ...loopInput("new"), schedule: { type: "cron", expression: "0 24 * * *" } }],
      ["listLoops", { limit: 0 }],
      ["listLoops", { colour: "red" }],
      ["cancelRuns", { id: "taken" }],
    ]
  ) {
    const { code, message } = await api.app[name](input).then(assert.fail, (error) => error);
    await assert.rejects(api.remote[name](input), { name: "LoopsError", code, message });
  }
});

Deno.test("input that JSON or a URL would alter is refused", async () => {
  await using api = await openApi();
  await api.app.createLoop({ ...loopInput("kept"), keep: 5 });
  const refused = { code: "VALIDATION_ERROR" };
  await assert.rejects(api.remote.updateLoop({ id: "kept", keep: NaN }), refused);
  await assert.rejects(api.remote.getLoop({ id: "\ud800" }), refused);
  await assert.rejects(api.remote.getLoop({}), refused);
  await assert.rejects(api.remote.listLoops({ name: null }), refused);
  assert.equal((await api.app.getLoop({ id: "kept" })).loop.keep, 5);
});

Deno.test("/v1 is appended once, after any prefix", async () => {
  for (const [apiUrl, base] of [["", ""], ["/", ""], ["/v1", ""], ["/v1/", ""], ["/a/v1", "/a"], ["/av1", "/av1"]]) {
    const urls = [];
    const fetch = (url) => (urls.push(url), Response.json({ ok: true, count: 0 }));
    await answering(fetch, { apiUrl: `http://localhost${apiUrl}` }).countLoops({});
    assert.deepEqual(urls, [`http://localhost${base}/v1/loops/count`]);
  }
});

Deno.test("a write whose replies are lost happens once", async () => {
  await using api = await openApi();
  await api.app.createLoop(loopInput("job"));
  let tries = 0;
  const remote = answering(async (url, init) => {
    const response = await api.fetch(url, init);
    if (++tries === 1) throw new TypeError("connection reset");
    return tries === 2 ? new Response("Bad gateway", { status: 502 }) : response;
  }, { retries: undefined });
  const { run } = await remote.runNow({ id: "job", mode: "schedule" });
  assert.equal(tries, 3);
  assert.deepEqual((await api.app.listRuns({})).runs, [run]);
});

Deno.test("only a failure that may pass is retried, and not before Retry-After", async () => {
  for (const [status, retryAfter, tries] of [[404, "0", 1], [401, "0", 1], [429, "3600", 1], [429, "1", 2]]) {
    const times = [];
    const fetch = () => (times.push(Date.now()), new Response("", { status, headers: { "retry-after": retryAfter } }));
    await assert.rejects(answering(fetch, { retries: 1 }).listLoops({}), { name: "LoopsError" });
    assert.equal(times.length, tries);
    if (tries > 1) assert.ok(times[1] - times[0] >= 990);
  }
});

Deno.test("an answer that is not this API's is a typed error without the key", async () => {
  for (
    const [status, body, code] of [
      [200, { ok: true }, "REMOTE_BAD_RESPONSE"],
      [200, [], "REMOTE_BAD_RESPONSE"],
      [200, null, "REMOTE_BAD_RESPONSE"],
      [404, { ok: false, error: "not_found" }, "REMOTE_ENDPOINT_MISSING"],
      [502, { ok: false, error: "loop_not_found" }, "REMOTE_SERVER_ERROR"],
      [409, { ok: false, error: "from_the_future", message: "No" }, "REMOTE_SERVER_ERROR"],
      [401, { ok: false, error: "revoked", message: `Key ${KEY} is revoked` }, "REVOKED"],
      [500, { ok: false, error: "internal_error", message: "Failed" }, "REMOTE_SERVER_ERROR"],
    ]
  ) {
    const error = await answering(() => Response.json(body, { status })).listLoops({}).catch((error) => error);
    assert.equal(error.code, code, JSON.stringify(body));
    assert.ok(!error.message.includes(KEY));
  }
});

Deno.test("a redirect is not followed", async () => {
  let followed = 0;
  await using elsewhere = listen(() => (followed++, Response.json({ ok: true, loops: [] })));
  await using server = listen(() => Response.redirect(elsewhere.url, 307));
  const remote = connectRemote({ apiUrl: server.url, apiKey: KEY });
  await assert.rejects(remote.listLoops({}), { code: "REMOTE_BAD_RESPONSE", message: /redirect/ });
  assert.equal(followed, 0);
});

Deno.test("execute creates the run and then follows it by id", async () => {
  await using api = await openApi();
  await api.app.createLoop(loopInput("job", "exit 3"));
  const sent = [];
  const remote = answering((url, init) => (sent.push([new URL(url).pathname, init.body]), api.fetch(url, init)));
  const { run } = await remote.runNow({ id: "job", mode: "execute" });
  assert.deepEqual([run.status, run.exitCode], ["failed", 3]);
  assert.deepEqual(sent.slice(0, 2), [
    ["/v1/loops/job/run-now", '{"mode":"execute","wait":false}'],
    [`/v1/runs/${run.id}`, undefined],
  ]);
});

Deno.test("an aborted wait gives the answer as it stands, and ends the server's wait", async () => {
  const ended = [];
  const bothEnded = Promise.withResolvers();
  await using api = await openApi({ observe: ({ name }) => ended.push(name) === 2 && bothEnded.resolve() });
  await api.app.createLoop(loopInput("job"));
  const { run } = await api.app.runNow({ id: "job", mode: "schedule" });
  const abort = new AbortController();
  await using server = listen((request) => (abort.abort(), api.hono.fetch(request)));
  const remote = connectRemote({ apiUrl: server.url, apiKey: KEY });
  const startedAt = performance.now();
  assert.deepEqual(await remote.getRun({ id: run.id, waitMs: 60_000 }, { signal: abort.signal }), { run });
  await bothEnded.promise;
  assert.ok(performance.now() - startedAt < 59_000);
});
