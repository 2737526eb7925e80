import assert from "node:assert/strict";
import { openApi } from "../support/http.ts";
import { event, OLD_INVOCATION, oldItem, shellTemplate } from "./support.ts";

Deno.test("signed deliveries are rate-limited by path, whatever their signature", async () => {
  await using api = await openApi({ requestsPerSecond: 0.001, webhookTenants: () => Promise.resolve([]) });
  const post = async (route: string) => {
    const init = { method: "POST", body: "{}", headers: { "x-hub-signature-256": "sha256=0" } };
    const response = await api.fetch(`/v1/routes/${route}/events`, init);
    return [(await response.json()).error, response.headers.has("retry-after")];
  };
  assert.deepEqual(await post("a"), ["bad_signature", false]);
  assert.deepEqual(await post("a"), ["rate_limited", true]);
  assert.deepEqual(await post("b"), ["bad_signature", false]);
});

Deno.test("a 0.4 client records invocations and work items, and each item runs the event that then comes", async () => {
  await using api = await openApi();
  const { status, body: { invocation } } = await api.send("POST /v1/invocations", OLD_INVOCATION);
  assert.deepEqual([status, (await api.send("POST /v1/invocations", OLD_INVOCATION)).body.invocation], [
    201,
    invocation,
  ]);
  const record = async (id: string, more = {}) =>
    (await api.send("POST /v1/work-items", { ...oldItem(id, invocation.id), ...more })).body;
  const items = [(await record("a")).workItem, (await record("b", { status: "deferred" })).workItem];
  assert.deepEqual([items[0].status, items[0].invocationId], ["queued", invocation.id]);
  assert.equal((await record("a")).workItem.id, items[0].id);
  assert.equal((await record("c", { invocationId: "none" })).error, "invocation_not_found");
  assert.equal((await record("c", { status: "running" })).error, "validation_failed");
  assert.equal((await api.send("POST /v1/work-items", {}, { "x-api-key": "wrong" })).status, 401);
  assert.deepEqual((await api.app.listWorkItems({})).workItems.map(({ status }) => status), ["deferred", "deferred"]);

  await api.app.importTemplate(shellTemplate("plain", { job: "true" }));
  for (const { id, sourceRef } of items) {
    const { workItem, workflow } = await api.app.routeEvent({
      event: event(sourceRef),
      settings: { template: "plain", projectPath: "/" },
    });
    assert.deepEqual([workItem.id, workItem.status, workflow.name], [
      id,
      "admitted",
      `event:generic:ci:check.failed:${sourceRef}:workflow`,
    ]);
  }
});
