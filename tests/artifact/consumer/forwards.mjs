// Uses each forwarded symbol, on the authority that the environment selects.
import assert from "node:assert/strict";
import process from "node:process";
import * as root from "@hasna/loops";
import * as api from "@hasna/loops/api";
import * as runner from "@hasna/loops/runner";
import { ApiError, LoopsClient as HttpClient } from "@hasna/loops/sdk/http";

const { HASNA_LOOPS_API_URL: apiUrl, HASNA_LOOPS_API_KEY: apiKey, RUNNER_KEY } = process.env;
const authority = apiUrl ? "remote" : "embedded";
const current = root.LoopsClient[authority]();
const old = new root.LoopsClient();
const isA = (type) => (error) => error instanceof type;
const schedule = { type: "interval", everyMs: root.parseDuration("1h") };
const job = { name: "job", schedule, target: { type: "command", command: "true" } };

async function useOldClient() {
  const { id } = await old.create(job);
  await assert.rejects(old.create({ ...job, name: "bad", schedule: {} }), isA(root.ValidationError));
  assert.deepEqual([(await old.get("job")).id, (await old.list()).length], [id, 1]);
  await old.setLabels(id, ["a", "b"]);
  await old.addLabels(id, ["c"]);
  assert.deepEqual((await old.removeLabels(id, ["a"])).labels, ["b", "c"]);
  assert.deepEqual([(await old.pause(id)).status, (await old.resume(id)).status], ["paused", "active"]);
  await old.archive(id);
  await assert.rejects(old.pause(id), isA(root.LoopArchivedError));
  await old.unarchive(id);
  const missing = await old.get("none").catch((error) => error);
  const classes = [root.LoopsError, root.CodedError, root.LoopNotFoundError, root.AmbiguousNameError];
  assert.deepEqual(classes.map((type) => missing instanceof type), [true, true, true, false]);
  await assert.rejects(old.goal("none"), { code: "GOAL_NOT_FOUND" });
  assert.throws(() => root.loops({ store: {} }), /LoopsClient.embedded/);
}

async function runEmbedded() {
  assert.equal((await old.runNow("job")).status, "succeeded");
  assert.ok("claimed" in await old.tick());
  await assert.rejects(api.serveApi({ client: current, token: "short" }), /16 or more/);
  const token = crypto.randomUUID();
  const { url, close } = await api.serveApi({ client: current, token });
  assert.equal((await new HttpClient({ baseUrl: url, apiKey: token }).listLoops()).loops.length, 1);
  await assert.rejects(new HttpClient({ baseUrl: url, apiKey: "wrong" }).listLoops(), isA(ApiError));
  await close();
}

async function runRemote() {
  const options = { apiKey: RUNNER_KEY, runnerId: "library" };
  await assert.rejects(runner.runnerStatus({ env: {} }), { code: "CONFIGURATION_ERROR" });
  assert.equal((await runner.runnerStatus(options)).runnerId, "library");
  await current.runNow({ id: "job", mode: "schedule" });
  assert.equal((await runner.runRunnerOnce(options)).claimed, 1);
  const stop = new AbortController();
  const looping = runner.runRunnerLoop({ ...options, signal: stop.signal });
  const { run } = await current.runNow({ id: "job", mode: "schedule" });
  while (!(await current.getRun({ id: run.id, waitMs: 10_000 })).run.finishedAt);
  stop.abort();
  assert.deepEqual(await looping, { ok: true });
  const sent = [];
  const spy = (url, init) => sent.push(init.headers.team) && fetch(url, init);
  await new HttpClient({ baseUrl: apiUrl, apiKey, fetch: spy, headers: { team: "ops" } }).listLoops();
  assert.deepEqual(sent, ["ops"]);
}

async function useMcp(server, mayChange) {
  const transport = { start() {}, close() {} };
  await server.connect(transport);
  const ask = (method, params) =>
    new Promise((resolve) => {
      transport.send = ({ result }) => Promise.resolve(resolve(result));
      transport.onmessage({ jsonrpc: "2.0", id: crypto.randomUUID(), method, params });
    });
  const call = (name, input) => ask("tools/call", { name, arguments: input });
  assert.equal((await ask("tools/list")).tools.some(({ name }) => name === "loops_pause"), mayChange);
  assert.equal((await call("loops_list", {})).structuredContent.loops[0].name, "job");
  const cron = { type: "cron", expression: "0 2 * * *", timezone: "Europe/Berlin" };
  const created = await call("loops_create_command", { name: "new", schedule: cron, command: "true" });
  assert.equal(created.isError ?? false, !mayChange, created.content[0].text);
  await server.close();
}

function useModes() {
  const remote = { HASNA_LOOPS_API_URL: "http://127.0.0.1", HASNA_LOOPS_API_KEY: "unused" };
  const accepted = (env) =>
    root.LOOP_DEPLOYMENT_MODES.filter((mode) => {
      try {
        return root.resolveLoopDeploymentMode({ ...env, HASNA_LOOPS_STORAGE_MODE: mode }).deploymentMode === mode;
      } catch (error) {
        assert.equal(error.code, "CONFIGURATION_ERROR");
      }
    });
  assert.deepEqual([accepted({ HOME: "/" }), accepted(remote)], [["local"], ["self_hosted", "cloud"]]);
  assert.deepEqual(accepted({ HOME: "/", HASNA_LOOPS_DATABASE_URL: "postgres://db" }), []);
  assert.equal(root.normalizeLoopDeploymentMode(" Cloud"), "cloud");
  for (const value of ["", "hosted"]) assert.throws(() => root.normalizeLoopDeploymentMode(value), root.LoopsError);
  assert.match(root.deploymentStatusLine(root.buildDeploymentStatus()), new RegExp(`^authority=${authority} `));
}

await useOldClient();
await (apiUrl ? runRemote() : runEmbedded());
const [run] = await old.runs("job");
await old.writeReceipt({ run_id: run.id, summary: "done" });
assert.deepEqual([await old.receipt(run.id)], await old.receipts());
await useMcp(root.createLoopsMcpServer(), false);
await useMcp(root.createMcpServer(current, { allowMutations: true }), true);
assert.ok(root.listToolsForCli().some(({ name }) => name === "loops_list"));
useModes();
assert.equal(api.apiStatus().status.authority, authority);
assert.ok(api.openApiDocument().paths["/v1/loops"]);
assert.deepEqual([(await old.stop("job")).status, await old.delete("job")], ["stopped", true]);
await Promise.all([old.close(), current.close()]);
const ledger = root.POSTGRES_STORAGE_MIGRATIONS.map(({ id, checksum }) => ({ id, checksum }));
console.log(JSON.stringify({ table: root.POSTGRES_MIGRATION_LEDGER_TABLE, ledger }));
