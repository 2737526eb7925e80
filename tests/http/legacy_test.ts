import assert from "node:assert/strict";
import { loopInput, openApi } from "../support/http.ts";

Deno.test("0.4 queries: labels, booleans and a clamped limit", async () => {
  await using api = await openApi();
  await api.app.createLoop({ ...loopInput("both"), labels: ["a", "b"] });
  await api.app.createLoop({ ...loopInput("one"), labels: ["a"] });
  await api.app.archiveLoop({ id: "one" });
  const names = async (query) => (await api.send(`GET /v1/loops?${query}`)).body.loops.map(({ name }) => name).sort();
  assert.deepEqual(await names("label=a&includeArchived=yes&limit=5000"), ["both", "one"]);
  assert.deepEqual(await names("label=a&label=b&includeArchived=1"), ["both"]);
  assert.deepEqual(await names("labels=a,b&includeArchived=true"), ["both"]);
  assert.deepEqual(await names("labels=&includeArchived=no"), ["both"]);
  assert.deepEqual((await api.send("GET /v1/loops/count?archived=1")).body, { ok: true, count: 1 });
});

Deno.test("0.4 error spellings", async () => {
  await using api = await openApi();
  await api.app.createLoop(loopInput("job"));
  for (
    const [line, body, error] of [
      ["GET /v1/loops?limit=0", undefined, "invalid_limit"],
      ["GET /v1/runs?offset=x", undefined, "invalid_offset"],
      ["GET /v1/runs?showOutput=maybe", undefined, "invalid_boolean"],
      ["PATCH /v1/loops/job", { labels: "a" }, "invalid_labels"],
      ["PATCH /v1/loops/job", { status: "asleep" }, "invalid_loop_status"],
      ["PATCH /v1/loops/job", { nextRunAt: "soon" }, "invalid_datetime"],
      ["POST /v1/loops/job/rename", {}, "name_required"],
      ["GET /v1/receipts/none", undefined, "run_receipt_not_found"],
    ]
  ) assert.equal((await api.send(line, body)).body.error, error, line);
});

Deno.test("a 0.4 client pauses, resumes, stops and runs a loop with PATCH", async () => {
  await using api = await openApi();
  const { loop: { nextRunAt } } = await api.app.createLoop(loopInput("job"));
  const patch = async (body) => (await api.send("PATCH /v1/loops/job", body)).body;
  const later = new Date(Date.now() + 7_200_000).toISOString();
  assert.equal((await patch({ status: "paused", nextRunAt })).loop.status, "paused");
  assert.equal((await patch({ status: "active", nextRunAt: later, retryScheduledFor: null })).loop.status, "active");
  assert.match((await patch({ nextRunAt: later })).message, /change its schedule/);
  assert.deepEqual(await api.app.countRuns({}), { count: 0 });
  await patch({ status: "active", nextRunAt: new Date().toISOString() });
  assert.partialDeepStrictEqual(await api.app.listRuns({}), { runs: [{ status: "queued", trigger: "manual" }] });
  const { loop } = await patch({ status: "stopped", nextRunAt: null });
  assert.deepEqual([loop.status, loop.nextRunAt], ["stopped", undefined]);
});

Deno.test("a 0.4 client finds its three lists after a recovery", async () => {
  await using api = await openApi();
  const { body } = await api.send("POST /v1/leases/recover");
  assert.deepEqual(body, { ok: true, abandoned: [], deferred: [], advancementDeferred: [] });
});
