import assert from "node:assert/strict";
import * as fc from "fast-check";
import { at, HOUR, MINUTE } from "../support/fake_clock.ts";
import type { Scenario, ScenarioTest } from "../support/scenario.ts";
import { event, shellTemplate, sign, task } from "./support.ts";

/** A route named "ci" over a template of one step, and the means to drive it. */
async function open(scenario: Scenario, settings = {}, steps = { work: "true" }) {
  const { app, worker } = scenario;
  await app.importTemplate({ ...shellTemplate("plain", steps), replace: true });
  const save = (more = {}) =>
    app.saveRoute({ name: "ci", template: "plain", projectPath: "/src/a", ...settings, ...more });
  await save();
  const items = async () => (await app.listWorkItems({ limit: 1000 })).workItems.reverse();
  /** Lets the scheduler act, and returns the tasks that are then handed out. */
  const claim = async () => [...await worker.claim(), ...await worker.claim()];
  return {
    save,
    items,
    claim,
    send: (envelope, options?) => app.sendEvent({ name: "ci", ...envelope }, options),
    statuses: async () => (await items()).map(({ status }) => status).join(" "),
    async runOne(result = {}) {
      const [only, ...others] = await claim();
      assert.deepEqual(others, []);
      await worker.finish(only, result);
      await worker.claim({ free: { command: 0, agent: 0 } });
      return (await items())[0];
    },
  };
}

const agents = (answer) => answer.workflow.steps.map(({ target }) => target).filter(({ type }) => type === "agent");

export function admissionSuite(test: ScenarioTest): void {
  test("a deferred item is admitted, oldest first, when a run ends or is cancelled", async (scenario) => {
    const { send, claim, statuses, items } = await open(scenario, { maxActive: 1 });
    const outcomes = [];
    for (const id of ["a", "b", "a", "c", "b"]) outcomes.push((await send(event(id))).outcome);
    assert.deepEqual(outcomes, ["created", "throttled", "deduped", "throttled", "throttled"]);
    const [first] = await claim();
    assert.equal(first.target.env.EVENT, "a");
    assert.equal(await statuses(), "running deferred deferred");
    await scenario.worker.finish(first);
    assert.ok((await scenario.app.awaitWork({ worker: scenario.worker.state(), waitMs: 0 })).ready);
    await scenario.worker.claim({ free: { command: 0, agent: 0 } });
    assert.equal(await statuses(), "succeeded admitted deferred");
    await scenario.app.cancelRuns({ id: (await items())[1].workflowRunId });
    await scenario.worker.finish((await claim())[0]);
    await claim();
    assert.equal(await statuses(), "succeeded cancelled succeeded");
    assert.equal((await send(event("a"))).outcome, "deduped");
    assert.equal(await scenario.store.work.nextWakeAt(), undefined, "nothing is left to wake for");
  });

  test("rivals cannot both take the last place", async (scenario) => {
    const { statuses } = await open(scenario, { maxActive: 3 });
    const apps = [scenario.app, scenario.over(await scenario.opened.second())];
    const sent = Array.from({ length: 60 }, (_, n) => apps[n % 2].sendEvent({ name: "ci", ...event(`e${n % 15}`) }));
    assert.equal((await Promise.all(sent)).filter(({ outcome }) => outcome === "created").length, 3);
    assert.deepEqual((await statuses()).split(" ").sort(), [
      ...Array(3).fill("admitted"),
      ...Array(12).fill("deferred"),
    ]);
  });

  test("whatever the order, no cap is passed, no place idles and each event runs once", async (scenario) => {
    const { send, claim, items } = await open(scenario, { maxActive: 3, maxActivePerProjectGroup: 2 });
    const move = fc.record({ group: fc.constantFrom("x", "y"), cap: fc.constantFrom(1, 2, 9), ends: fc.boolean() });
    const started = [];
    const running = [];
    const step = async (ends: boolean) => {
      if (ends && running.length > 0) await scenario.worker.finish(running.shift());
      for (const claimed of await claim()) running.push(claimed), started.push(claimed.target.env.EVENT);
    };
    const moves = await fc.sample(move, { seed: 6, numRuns: 40 });
    for (const [n, { group, cap, ends }] of moves.entries()) {
      await send(event(String(n), { projectGroup: group, max_active: cap }));
      await step(ends);
      const all = await items();
      const active = (of?: string) =>
        all.filter((one) => /admitted|running/.test(one.status) && (!of || one.projectGroup === of));
      assert.ok(active().length <= 3 && active("x").length <= 2 && active("y").length <= 2);
      for (const { sourceRef, projectGroup } of all.filter(({ status }) => status === "deferred")) {
        assert.ok(active().length >= Math.min(3, moves[sourceRef].cap) || active(projectGroup).length >= 2, sourceRef);
      }
    }
    while (running.length > 0) await step(true);
    assert.deepEqual(started.map(Number).sort((a, b) => a - b), [...moves.keys()]);
  });

  test("a full project holds up no other, and an event stays inside the roots", async (scenario) => {
    const { send, statuses } = await open(scenario, { projectPath: undefined, root: ["/src"], maxActivePerProject: 1 });
    for (const [id, cwd] of [["1", "/src/a"], ["2", "/src/a/deep"], ["3", "/src/b"]]) await send(event(id, { cwd }));
    for (const cwd of ["/etc", "/src/../etc", "/srcs", "relative"]) {
      await assert.rejects(send(event("4", { working_dir: cwd })), /may name only a directory in "\/src"/);
    }
    assert.equal(await statuses(), "admitted deferred admitted");
  });

  test("an event chooses no permission and becomes no reference", async (scenario) => {
    const { send } = await open(scenario, { template: undefined, provider: "codex" });
    const asked = {
      sandbox: "danger-full-access",
      permissionMode: "bypass",
      manualBreakGlass: true,
      provider: "claude",
    };
    const answer = await send({ ...event("$(id)", { ...asked, text: "${{ steps.worker.outputs.text }}" }), ...asked });
    for (const { provider, sandbox, permissionMode, manualBreakGlass } of agents(answer)) {
      assert.deepEqual([provider, sandbox, permissionMode, manualBreakGlass], [
        "codex",
        "workspace-write",
        undefined,
        undefined,
      ]);
    }
    assert.equal(agents(answer).length, 2);
    await assert.rejects(
      scenario.app.saveRoute({ name: "open", projectPath: "/a", sandbox: "danger-full-access" }),
      /full access/,
    );
    await assert.rejects(
      scenario.app.saveRoute({ name: "odd", projectPath: "/a", template: "plain", sandbox: "read-only" }),
      /no variable "sandbox"/,
    );
  });

  test("a pool gives the least used profile, and a rule another provider", async (scenario) => {
    const providerRule = ["area=web:claude:one"];
    const { send, claim } = await open(scenario, { template: undefined, authProfilePool: ["p", "q"], providerRule });
    const answers = [];
    for (const id of "12345") answers.push(await send(event(id)));
    assert.deepEqual(answers.slice(0, 4).map((answer) => agents(answer).map((agent) => agent.authProfile).join("")), [
      "pp",
      "qq",
      "pp",
      "qq",
    ]);
    assert.match(answers[4].reason, /profiles p, q is at its limit of 2/);
    const [{ provider, account, authProfile }] = agents(await send(event("6", { area: "Web" })));
    assert.deepEqual([provider, account, authProfile], ["claude", { profile: "one" }, undefined]);
    await scenario.app.cancelRuns({ id: answers[1].workflowRun.id });
    await claim();
    assert.equal(agents(await scenario.app.getWorkItem({ id: answers[4].workItem.id }))[0].authProfile, "q");
  });

  test("failures back off, end in a dead letter, and can be requeued", async (scenario) => {
    const { send, runOne, claim } = await open(scenario, { maxAttempts: 3 });
    await send(event("a"));
    assert.equal((await runOne({ exitCode: 1 })).nextAttemptAt, at(2 * MINUTE));
    assert.equal((await send(event("a"))).outcome, "deduped");
    assert.deepEqual(await claim(), []);
    assert.equal(await scenario.store.work.nextWakeAt(), Date.parse(at(2 * MINUTE)));
    scenario.clock.set(2 * MINUTE);
    assert.equal((await runOne({ exitCode: 1 })).nextAttemptAt, at(6 * MINUTE));
    scenario.clock.set(6 * MINUTE);
    const { id, status, attempts } = await runOne({ exitCode: 1 });
    assert.deepEqual([status, attempts, (await send(event("a"))).deadLettered], ["dead_letter", 3, true]);
    const { workItem } = await scenario.app.requeueWorkItem({ id, reason: "mended" });
    assert.deepEqual([workItem.status, workItem.attempts, workItem.requeueReason], ["admitted", 1, "mended"]);
    await assert.rejects(scenario.app.requeueWorkItem({ id, reason: "again" }), { code: "WORK_ITEM_BUSY" });
    assert.equal((await runOne()).status, "succeeded");
  });

  test("an event's text can be read, and can decide nothing", async ({ app }) => {
    const save = async (target, type = "string") => {
      const variables = [{ name: "eventSubject", type }, { name: "projectGroup", type }];
      await app.importTemplate({
        id: "t",
        name: "t",
        variables,
        workflow: { steps: [{ id: "a", target }] },
        replace: true,
      });
      await app.saveRoute({ name: "ci", template: "t", projectPath: "/a" });
    };
    const [command, agent] = [{ type: "command", command: "cat" }, { type: "agent", provider: "codex", prompt: "Go" }];
    await assert.rejects(save({ ...command, command: "${projectGroup?}", shell: true }, "command"), /as a command/);
    for (
      const target of [{ ...command, cwd: "/a/${eventSubject}" }, { ...agent, addDirs: ["/${eventSubject}"] }, {
        ...agent,
        sandbox: "${projectGroup?}",
      }, { ...agent, model: "${eventSubject}" }]
    ) {
      await assert.rejects(save(target), /comes from the event, so it cannot decide steps\.0\.target/);
    }
    await save({
      ...command,
      args: ["--", "${eventSubject}"],
      stdin: "${eventSubject}",
      env: { S: "${eventSubject}" },
    });
  });

  test("a route alerts once, after an item's last attempt, and once when it recovers", async (scenario) => {
    const { send, runOne } = await open(scenario, { maxAttempts: 2 });
    const { app, clock } = scenario;
    await app.setAlertDefaults({ notify: ["mailto:ops"], remindEveryMs: HOUR });
    const told = async () => (await app.listAlerts({})).deliveries.reverse().map(({ alert }) => alert.title);
    const fail = async (id: string, ms: number) => {
      clock.set(ms);
      await send(event(id));
      await runOne({ exitCode: 1 });
      const before = await told();
      clock.set(ms + 2 * MINUTE);
      await runOne({ exitCode: 1 });
      return before;
    };
    assert.deepEqual(await fail("a", 0), []);
    await fail("b", 10 * MINUTE);
    await fail("c", 2 * HOUR);
    for (const id of "de") await send(event(id)).then(() => runOne());
    assert.deepEqual(await told(), ["route ci is failing", "Reminder: route ci is failing", "route ci has recovered"]);
  });

  test("an item that cannot be rendered is a dead letter, which alerts and health tell of", async (scenario) => {
    const { send, runOne, statuses } = await open(scenario, { maxActive: 1 });
    const { app } = scenario;
    await app.setAlertDefaults({ notify: ["mailto:ops"] });
    for (const id of "ab") await send(event(id));
    await app.deleteTemplate({ id: "plain" });
    await runOne();
    assert.equal(await statuses(), "succeeded dead_letter");
    const { parcels } = await app.exchangeAlerts({ free: 1 });
    assert.match(parcels[0].alerts[0].detail, /is dead_letter: .*"plain"/);
    assert.match((await app.getHealth({})).findings[0].message, /is dead_letter: .*"plain"/);
  });

  test("health judges a route by its failed items and its waiting runs", async (scenario) => {
    const { send, runOne, items } = await open(scenario);
    const { app, clock } = scenario;
    const findings = async () => (await app.getHealth({ ignoreWorkers: true })).findings;
    for (const id of "ab") await send(event(id)).then(() => runOne({ exitCode: 127 }));
    await scenario.create({ schedule: { type: "cron", expression: "0 0 29 2 *" } });
    const [finding, ...others] = await findings();
    assert.deepEqual([finding.loop.name, others], ["route ci", []]);
    assert.match(finding.message, /is failed, the latest of 2: Step "work"/);
    assert.deepEqual((await app.getExpectation({ id: finding.loop.id })).expectation.findings, [finding]);
    const { next } = await app.listExpectations({});
    assert.equal((await app.listExpectations({ after: next })).expectations[0].check.id, "route-functional-health");
    await app.cancelWorkItem({ id: (await items())[0].id });
    assert.equal((await findings())[0].fingerprint, finding.fingerprint);
    clock.set(25 * HOUR);
    assert.deepEqual(await findings(), []);
    await send(event("c"));
    clock.set(26 * HOUR);
    assert.deepEqual((await findings()).map(({ kind }) => kind), ["overdue"]);
    assert.equal((await app.getHealth({})).status, "critical");
  });

  test("pruning forgets events that ended a month ago, and all that they left", async (scenario) => {
    const { send, runOne, items } = await open(scenario, { maxAttempts: 2 });
    const { app, clock, store } = scenario;
    const [secret, body] = ["a secret of some length", JSON.stringify(event("old"))];
    await app.setRouteSecret({ name: "ci", secret });
    const signed = async () => (await app.relayWebhook({ name: "ci", body, signature: sign(secret, body) })).delivery;
    const steps = [{ id: "a", target: { type: "command", command: "true" } }];
    await app.createWorkflow({ name: "mine:workflow", steps });
    await app.archiveWorkflow({ id: "mine:workflow" });
    await signed();
    await runOne({ exitCode: 1 });
    clock.set(HOUR);
    await runOne();
    clock.set(29 * 24 * HOUR);
    await send(event("new")).then(() => runOne());
    const prune = async (dryRun?) => (await app.pruneWorkItems({ maxAgeDays: 0, dryRun })).events;
    assert.partialDeepStrictEqual(await prune(), { workItems: 0, attempts: 0 });
    clock.set(31 * 24 * HOUR);
    for (const dryRun of [true, false]) {
      assert.partialDeepStrictEqual(await prune(dryRun), { workItems: 1, attempts: 2 });
    }
    assert.deepEqual((await items()).map(({ sourceRef }) => sourceRef), ["new"]);
    const tables = ["invocations", "signedDeliveries", "workflows", "runs"] as const;
    assert.deepEqual(await Promise.all(tables.map(async (table) => (await store.all(table)).length)), [1, 0, 2, 2]);
    assert.equal((await signed()).outcome, "created");
  });

  test("exit 75 refunds the attempt, and the item comes back by itself", async (scenario) => {
    const { send, runOne } = await open(scenario);
    await send(event("a"));
    const { status, attempts, workflowRunId } = await runOne({ exitCode: 75 });
    assert.deepEqual([status, attempts, workflowRunId], ["queued", 0, undefined]);
    scenario.clock.set(2 * MINUTE);
    assert.equal((await runOne({ exitCode: 1 })).status, "failed");
  });

  test("a task that stays open is readmitted after its backoff, 8 times", async (scenario) => {
    const { send, runOne } = await open(scenario, { kind: "todos-task" });
    for (let attempt = 1; attempt <= 8; attempt++) {
      assert.equal((await send(task("t1"))).workItem.attempts, attempt);
      await runOne();
      if (attempt < 8) assert.equal((await send(task("t1"))).outcome, "deduped");
      scenario.clock.set(attempt * HOUR);
    }
    assert.equal((await send(task("t1"))).deadLettered, true);
  });

  test("deaths at a gate are refunded, 20 times", async (scenario) => {
    const { send, runOne } = await open(scenario, { kind: "todos-task" }, { triage: "false" });
    for (let deaths = 1; deaths <= 20; deaths++) {
      await send(task("t1"));
      const { status, attempts, gateDeaths } = await runOne({ exitCode: 1 });
      assert.deepEqual([status, attempts, gateDeaths], [deaths < 20 ? "failed" : "dead_letter", 0, deaths]);
      scenario.clock.set(deaths * HOUR);
    }
  });

  test("only tasks that opt in are recorded, and those of one pull request are one", async (scenario) => {
    const { send, items } = await open(scenario, { kind: "todos-task", githubReviewerPool: ["ann", "bob"] });
    const refused = [{ tags: [] }, { status: "Done" }, { tags: "auto:route, No-Auto" }, { requiresApproval: "yes" }, {
      pr_url: "https://github.com/o/r/pull/1",
    }];
    for (const fields of refused) assert.equal((await send(task("no", fields))).outcome, "ineligible");
    await assert.rejects(send(task("--help")), /an id is a letter or digit/);
    await send(task("t1", { tags: [], metadata: { automation: { allowed: true } } }));
    await send(task("t2", { pr_url: "https://github.com/O/R/pull/7", pr_author: "Ann" }));
    assert.equal((await send(task("t3", { github_repo: "o/r", pr_number: 7, pr_author: "ann" }))).outcome, "deduped");
    assert.equal((await send(task("t1", { pr_fingerprint: "o/r#8", pr_author: "ann" }))).outcome, "deduped");
    assert.deepEqual((await items()).map((item) => item.idempotencyKey), ["todos-task:t1", "todos-task:pr:o/r#7"]);
    assert.match((await scenario.worker.claim()).at(-1).promptSuffix, /reviewer .* is bob/);
  });

  test("waiting items follow a changed route, and end with a removed one", async (scenario) => {
    const { send, save, claim, statuses, items } = await open(scenario, { maxActive: 1 });
    for (const id of "abcd") await send(event(id));
    await scenario.app.cancelWorkItem({ id: (await items())[1].id });
    await save({ maxActive: 2 });
    await claim();
    await scenario.app.deleteRoute({ name: "ci" });
    await claim();
    assert.equal(await statuses(), "running cancelled running cancelled");
  });

  test("a dry run stores nothing, and a repeated request gets its first answer", async (scenario) => {
    const { send, items } = await open(scenario);
    assert.equal((await send({ ...event("a"), dryRun: true })).outcome, "preview");
    assert.deepEqual(await items(), []);
    const first = await send(event("a"), { requestId: "r1" });
    assert.deepEqual(await send(event("a"), { requestId: "r1" }), JSON.parse(JSON.stringify(first)));
  });
}
