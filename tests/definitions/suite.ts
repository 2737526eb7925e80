import assert from "node:assert/strict";
import { MINUTE } from "../support/fake_clock.ts";
import { every } from "../support/scenario.ts";

const command = (command = "true", more = {}) => ({ type: "command", command, ...more });
const loop = (name, more = {}) => ({ name, schedule: every(MINUTE), target: command(), ...more });
const flow = (...ids) => ({ name: "flow", steps: ids.map((id) => ({ id, target: command(id) })) });
const ON_FLOW = { target: { type: "workflow", workflowId: "flow" } };
const ROUTE = { name: "hook", projectPath: "/srv/app", provider: "claude" };

/** Applies a file, and gives each change as "action name". */
async function apply(s, input) {
  const { changes } = await s.app.applyDefinitions({ source: "a.yaml", ...input });
  return changes.map(({ action, name }) => `${action} ${name}`);
}

const everything = (s) => Promise.all(["loops", "workflows", "routes"].map((table) => s.store.all(table)));

/** Definitions through the application. */
export function definitionTests(test) {
  test("applying twice writes nothing, whatever the time and the PATH", async (s) => {
    const file = (path) => ({
      loops: [
        loop("job", { target: command("true", { path }), expiresAt: "+30m", labels: ["A"] }),
        loop("soon", { schedule: { type: "once", at: "+1m" } }),
        loop("flowing", ON_FLOW),
      ],
      workflows: [flow("a")],
      routes: [{ ...ROUTE, path }],
    });
    assert.equal((await apply(s, { ...file("/bin"), dryRun: true })).length, 5);
    assert.deepEqual(await everything(s), [[], [], []]);
    await apply(s, file("/bin"));
    const before = await everything(s);
    s.clock.set(99 * MINUTE);
    const again = await s.app.applyDefinitions({ source: "a.yaml", prune: true, ...file("/usr/bin") });
    assert.deepEqual(again, { dryRun: false, changes: [], unchanged: 5 });
    assert.deepEqual(await everything(s), before);
  });

  test("a change keeps the id, history, cadence and pause, and an absent key goes back to its default", async (s) => {
    await apply(s, { loops: [loop("job", { keep: 5 }), loop("resting")] });
    await s.app.pauseLoop({ id: "resting" });
    await s.runAt(MINUTE);
    const { id, nextRunAt } = await s.loop();
    s.clock.set(1.5 * MINUTE);
    const loops = [loop("job", { target: command("date"), paused: true }), loop("resting", { schedule: every(9000) })];
    assert.deepEqual(await apply(s, { loops }), ["update job", "update resting"]);
    assert.partialDeepStrictEqual(await s.loop(), { id, nextRunAt, status: "active" });
    assert.equal((await s.loop()).keep, undefined);
    assert.equal((await s.loop("resting")).status, "paused");
    assert.equal((await s.runAt(2 * MINUTE)).target.command, "date");
    await s.assertHistory(["1 succeeded", "2 succeeded"]);
  });

  test("one fault commits nothing, and names its item", async (s) => {
    await apply(s, { loops: [loop("job"), loop("old")] });
    const before = await everything(s);
    const good = { loops: [loop("job", { keep: 1 }), loop("new")], workflows: [flow("a")], prune: true };
    const faults = [
      [{ loops: [...good.loops, loop("job")] }, /^loops\.2: .*twice/],
      [
        { loops: [...good.loops, loop("x", { target: { type: "workflow", workflowId: "no" } })] },
        /^loops\.2: .*not found/,
      ],
      [{ routes: [{ ...ROUTE, template: "none-such" }] }, /^routes\.0: /],
      [{ source: undefined }, /without a source/],
    ];
    for (const [fault, message] of faults) await assert.rejects(apply(s, { ...good, ...fault }), { message });
    assert.deepEqual(await everything(s), before);
  });

  test("pruning archives only what the file last defined, and defining it again brings it back", async (s) => {
    await s.create({ name: "by-hand" });
    const file = { loops: [loop("job"), loop("moved")], workflows: [flow("a")], routes: [ROUTE] };
    await apply(s, file);
    const { route } = await s.app.setRouteSecret({ name: "hook", secret: "0123456789abcdef" });
    await apply(s, { source: "b.yaml", loops: [loop("moved"), loop("other")] });
    const { id } = await s.loop();
    assert.deepEqual(await apply(s, {}), []);
    await assert.rejects(apply(s, { prune: true, loops: [loop("job", ON_FLOW)] }), /Cannot prune the workflow/);
    assert.deepEqual(await apply(s, { prune: true }), ["archive flow", "archive job", "archive hook"]);
    assert.deepEqual((await s.app.listLoops({})).loops.map(({ name }) => name).sort(), ["by-hand", "moved", "other"]);
    assert.deepEqual(await s.app.listRoutes({}), { routes: [] });
    for (const name of ["hook", route.id]) await assert.rejects(s.app.getRoute({ name }), { code: "ROUTE_NOT_FOUND" });
    assert.deepEqual(await apply(s, file), ["create flow", "restore job", "restore hook"]);
    assert.partialDeepStrictEqual(await s.loop(), { id, status: "active" });
    assert.partialDeepStrictEqual((await s.app.getRoute({ name: "hook" })).route, { id: route.id, hasSecret: true });
  });

  test("a changed workflow lets its run finish, moves all its loops on, and keeps its history", async (s) => {
    await apply(s, { workflows: [flow("a", "b")], loops: [loop("job", ON_FLOW)] });
    await s.create({ name: "by-hand", ...ON_FLOW, schedule: every(99 * MINUTE) });
    const [first] = await s.claimAt(MINUTE);
    const file = { workflows: [flow("c")], loops: [loop("job", ON_FLOW)] };
    assert.deepEqual(await apply(s, file), ["update flow", "update job", "update by-hand"]);
    assert.deepEqual(await apply(s, file), []);
    await s.worker.finish(first);
    assert.equal((await s.runAt(MINUTE)).target.command, "b");
    assert.equal((await s.runAt(2 * MINUTE)).target.command, "c");
    const { workflowRuns } = await s.app.listWorkflowRuns({ workflowId: "flow" });
    assert.deepEqual(workflowRuns.map(({ status }) => status), ["succeeded", "succeeded"]);
    assert.equal((await s.loop("by-hand")).target.workflowId, (await s.app.getWorkflow({ id: "flow" })).workflow.id);
  });

  test("secrets stay out of differences and exports, and a mark keeps the stored one", async (s) => {
    const file = (secret) => ({
      loops: [loop("job", {
        target: command(`psql postgres://me:${secret}-in-url@db/app`, {
          shell: true,
          env: { DB_PASSWORD: secret, LEVEL: "warn" },
        }),
        notify: [
          `https://hooks.slack.com/services/${secret}`,
          `https://hooks.slack.com/${secret}/2`,
          `command:page ${secret}`,
        ],
      })],
      workflows: [{ name: "flow", steps: [{ id: "a", target: command("true", { env: { API_TOKEN: secret } }) }] }],
      routes: [],
    });
    const answers = [await s.app.applyDefinitions(file("hunt2")), await s.app.applyDefinitions(file("hunt3"))];
    assert.deepEqual(answers[1].changes[1].after.target.env, {
      DB_PASSWORD: "[redacted] (changed)",
      LEVEL: "[redacted]",
    });
    const { over: _none, ...exported } = await s.app.exportDefinitions({});
    assert.doesNotMatch(JSON.stringify([answers, exported]), /hunt/);
    assert.equal(exported.loops[0].target.env.LEVEL, "warn");
    assert.deepEqual(await apply(s, exported), []);

    const [job] = exported.loops;
    assert.deepEqual(await apply(s, { loops: [{ ...job, keep: 1 }] }), ["update job"]);
    assert.partialDeepStrictEqual(await s.app.exportDefinitions({ secrets: true }), file("hunt3"));
    const unfit = [{ name: "copy" }, { notify: job.notify.slice(1) }, {
      target: { ...job.target, command: `${job.target.command} -q` },
    }];
    for (const change of unfit) await assert.rejects(apply(s, { loops: [{ ...job, ...change }] }), /Cannot fill in/);
  });
}
