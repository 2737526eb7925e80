import assert from "node:assert/strict";
import { connectRemote } from "../../adapters/sdk/remote.ts";
import { KEY, listen, loopInput, openApi } from "../support/http.ts";

const TIMEOUT_MS = 1500;
const SLOW = loopInput("slow", "sleep 2.5");

async function impatientClient() {
  const stack = new AsyncDisposableStack();
  const api = stack.use(await openApi());
  const { url } = stack.use(listen(api.hono.fetch));
  const remote = connectRemote({ apiUrl: url, apiKey: KEY, timeoutMs: TIMEOUT_MS, retries: 0 });
  return Object.assign(stack, { app: api.app, remote });
}

Deno.test("a tick may outlast the timeout", async () => {
  await using client = await impatientClient();
  await client.app.createLoop({ ...SLOW, schedule: { type: "once", at: "now" } });
  const { completed } = await client.remote.tick({});
  assert.deepEqual(completed.map(({ status }) => status), ["succeeded"]);
});

Deno.test("a tick still times out when the server falls silent", async () => {
  let healthy = 2;
  const fetch = (url, { signal }) =>
    url.endsWith("/health") && healthy-- > 0
      ? Promise.resolve(Response.json({ status: "ok" }))
      : new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  const remote = connectRemote({ apiUrl: "http://localhost", apiKey: KEY, timeoutMs: 10, retries: 0, fetch });
  await assert.rejects(remote.tick({}), { code: "REMOTE_TIMEOUT" });
  assert.equal(healthy, -1);
});

Deno.test("a workflow and its recovery may outlast the timeout", async () => {
  await using client = await impatientClient();
  const { target } = loopInput("slow", "sleep 2.5; false");
  await client.app.createWorkflow({ name: "flow", steps: [{ id: "slow", target }] });
  const { workflowRun } = await client.remote.runWorkflow({ id: "flow", mode: "execute" });
  assert.equal(workflowRun.status, "failed");
  const recovery = await client.remote.recoverWorkflowRun({ id: workflowRun.id, mode: "execute" });
  assert.partialDeepStrictEqual(recovery, { workflowRun: { status: "failed" }, recoveredSteps: ["slow"] });
});
