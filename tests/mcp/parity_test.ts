import assert from "node:assert/strict";
import { LoopsClient } from "../../adapters/sdk/client.ts";
import { OPERATIONS } from "../../adapters/sdk/operations.generated.ts";
import { applicationOverCli } from "../server/cli_application.ts";
import { DAILY, Deployment } from "../server/deployment.ts";
import { serveApi } from "../support/api_serve.ts";
import { Cli } from "../support/cli.ts";
import { mcpOverStdio, MUTATIONS } from "../support/mcp.ts";

const program = (command) => ({ type: "command", command });
const lower = (code) => code.toLowerCase().replace("validation_failed", "validation_error");

/** What a user would compare: each call's outcome, or its error's code and message. */
async function scenario(app, finishQueued) {
  const seen = [];
  const note = async (call) => {
    try {
      const { loop, run, runs = run && [run], loops = loop && [loop] } = await call;
      seen.push(
        runs?.map(({ status, trigger, exitCode, attempt }) => ({ status, trigger, exitCode, attempt })) ??
          loops.map(({ name, status, labels, schedule, overlap }) => ({ name, status, labels, schedule, overlap })),
      );
    } catch (error) {
      assert.ok(error.code, error);
      seen.push({ code: lower(error.code), message: error.message.replace(/[\da-f-]{26,}/gi, "ID") });
    }
  };
  await note(app.createLoop({ name: "good", schedule: DAILY, target: program("true"), labels: ["A"] }));
  await note(app.createLoop({ name: "bad", schedule: DAILY, target: program("false"), overlap: "queue" }));
  await note(app.createLoop({ name: "good", schedule: DAILY, target: program("true") }));
  const never = { type: "cron", expression: "0 0 30 2 *", timezone: "UTC" };
  await note(app.createLoop({ name: "never", schedule: never, target: program("true") }));
  await note(app.getLoop({ id: "missing" }));
  await note(app.labelLoop({ id: "good", mode: "add", labels: ["b"] }));
  await note(app.listLoops({ labels: ["b"] }));
  await note(app.pauseLoop({ id: "good" }));
  await note(app.runNow({ id: "good", mode: "execute" }));
  await note(app.runNow({ id: "bad", mode: "execute" }));
  const queued = app.runNow({ id: "good", mode: "schedule" });
  await note(queued);
  await finishQueued((await queued).run.id);
  await note(app.listRuns({ loopId: "good" }));
  await note(app.cancelRuns({ id: "good" }));
  await note(app.getLoop({ id: "good" }));
  await note(app.resumeLoop({ id: "good" }));
  await note(app.archiveLoop({ id: "bad" }));
  await note(app.runNow({ id: "bad", mode: "schedule" }));
  await note(app.unarchiveLoop({ id: "bad" }));
  await note(app.stopLoop({ id: "bad" }));
  return seen;
}

function overHttp({ HASNA_LOOPS_API_URL: url, HASNA_LOOPS_API_KEY: key }) {
  const call = ({ method, path }) => async ({ id, ...input }) => {
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
    const [query, body] = method === "GET" ? [new URLSearchParams(input)] : ["", JSON.stringify(input)];
    const answer = await (await fetch(`${url}${path.replace("{id}", id)}?${query}`, { method, headers, body })).json();
    if (!answer.ok) throw Object.assign(new Error(answer.message), { code: answer.error });
    return answer;
  };
  return Object.fromEntries(Object.entries(OPERATIONS).map(([name, operation]) => [name, call(operation)]));
}

function overMcp({ call }) {
  const named = (tool) => ({ id, loopId, ...rest }) => call(tool, { idOrName: id ?? loopId, ...rest });
  const verbs = ["pause", "resume", "stop", "archive", "unarchive"].map((verb) => [`${verb}Loop`, named(verb)]);
  return {
    ...Object.fromEntries(verbs),
    createLoop: ({ target, ...rest }) => call("create_command", { command: target.command, ...rest }),
    getLoop: named("show"),
    listLoops: named("list"),
    labelLoop: named("labels_update"),
    runNow: named("run_now"),
    listRuns: named("runs"),
    cancelRuns: named("cancel"),
  };
}

/** Each gives the application as one interface shows it, for a CLI's home and an authority's variables. */
const INTERFACES = {
  CLI: (cli, env) => applicationOverCli(cli, env),
  HTTP: async (cli, env) => overHttp(env ?? (await serveApi(cli)).env),
  SDK: (cli, env, stack) =>
    stack.adopt(env ? LoopsClient.remote({ env }) : LoopsClient.embedded({ env: cli.env }), (sdk) => sdk.close()),
  MCP: async (cli, env, stack) => overMcp(stack.use(await mcpOverStdio(cli, { ...env, ...MUTATIONS }))),
};

Deno.test("one scenario has the same outcomes and errors through every interface, on both authorities", async () => {
  await using deployment = await Deployment.open();
  const outcomes = {};
  for (const [name, open] of Object.entries(INTERFACES)) {
    await using cli = new Cli();
    await using stack = new AsyncDisposableStack();
    outcomes[`embedded ${name}`] = await scenario(await open(cli, undefined, stack), () => cli.text(["tick"]));
    const tenant = await deployment.tenant();
    await tenant.startRunner(`runner-${name}`);
    const remote = await open(deployment.cli, tenant.env, stack);
    outcomes[`remote ${name}`] = await scenario(remote, (id) => tenant.app.getRun({ id, waitMs: 60_000 }));
  }
  const expected = outcomes["embedded SDK"];
  assert.deepEqual(expected.map((outcome) => outcome.code ?? outcome.map(({ status }) => status).join()), [
    ...["active", "active", "name_taken", "validation_error", "loop_not_found", "active", "active", "paused"],
    ...["succeeded", "failed", "queued", "succeeded,succeeded", "run_not_running", "paused", "active", "paused"],
    ...["loop_archived", "active", "stopped"],
  ]);
  for (const [name, outcome] of Object.entries(outcomes)) assert.deepEqual({ [name]: outcome }, { [name]: expected });
});
