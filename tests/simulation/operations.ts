import assert from "node:assert/strict";
import { event, shellTemplate } from "../routes/support.ts";
import { HOUR, MINUTE, SECOND } from "../support/fake_clock.ts";
import { isOpen, ROUTE_CAP } from "./monitor.ts";
import { SCHEDULES } from "./slots.ts";
import type { World } from "./world.ts";

const COMMAND = { type: "command", command: "true" };
const AGENT = { type: "agent", provider: "claude", prompt: "Work" };
const OVERLAPS = ["skip", "allow", "queue", "replace"];
const daily = (limit) => [{ unit: "usd", limit, per: "day" }];

function workflowOf({ random }: World) {
  const step = (id, dependsOn) => ({
    id,
    dependsOn,
    target: random.pick(COMMAND, COMMAND, COMMAND, AGENT, { type: "approval" }),
    ...random.pick({}, {}, { when: "always" }, { continueOnFailure: true }),
  });
  const steps = [step("a", []), step("b", ["a"]), step("c", random.pick([], ["a"])), step("d", ["b", "c"])];
  for (const step of steps.filter(({ target }) => target.type !== "approval")) {
    Object.assign(step, { attempts: random.pick(1, 2), retryDelay: "1m" });
  }
  return { name: "flow", maxParallel: random.pick(1, 2), steps };
}

/** Makes a tenant's budget, a workflow and three loops. */
export async function populate(world: World): Promise<void> {
  const { random } = world;
  if (random.oneIn(2)) await world.call("setBudget", { budgets: daily(3), runCap: { usd: 1 } });
  await world.call("createWorkflow", workflowOf(world));
  await world.call("importTemplate", shellTemplate("routed", { only: "true" }));
  await world.call("saveRoute", { name: "route", template: "routed", projectPath: "/", maxActive: ROUTE_CAP });
  const flow = () => ({ type: "workflow", workflowId: "flow", timeoutMs: random.pick(null, 30 * MINUTE) });
  for (const name of ["one", "two", "three"]) {
    const target = random.pick(COMMAND, COMMAND, AGENT, flow());
    const { loop } = await world.call("createLoop", {
      name,
      target,
      schedule: random.pick(...SCHEDULES, { type: "once", at: "+4m" }),
      catchUp: random.pick("latest", "all", "none"),
      catchUpLimit: random.pick(1, 3),
      overlap: random.pick(...OVERLAPS),
      maxAttempts: random.pick(1, 1, 3),
      retryDelayMs: random.pick(0, 2 * MINUTE),
      jitterMs: random.pick(0, 0, MINUTE),
      notify: random.pick(undefined, ["mailto:someone@example.com"]),
      breaker: random.pick("off", 2),
      ...target === AGENT && { budgets: daily(2), ...random.pick({}, { runCap: { usd: 0.5 } }) },
      ...target === COMMAND && random.oneIn(4) && { goal: { objective: "Pass", check: "true", maxTurns: 2 } },
    });
    world.loopIds.push(loop.id);
  }
}

const anyLoop = ({ random, loopIds }: World) => ({ id: random.pick(...loopIds) });
const anyWorker = ({ random, workers }: World) => random.pick(...workers);
const anyRun = ({ random, monitor }: World, test) => random.pick({ id: "none" }, ...monitor.rows("runs").filter(test));
const onLoop = (name) => (world: World, fault) => world.call(name, anyLoop(world), fault);

async function runNowOnce(world: World, fault): Promise<void> {
  const [input, requestId] = [{ ...anyLoop(world), mode: "schedule" }, `request-${world.log.length}`];
  const first = await world.call("runNow", input, { ...fault, lostReply: false, requestId });
  const again = await world.call("runNow", input, { requestId });
  if (first) assert.equal(again.run.id, first.run.id, "a repeated request ran twice");
}

/** What may come between another call's reads and its commit, each with its weight. */
export const ACTIONS = {
  exchange: [30, (world: World, fault) => anyWorker(world).exchange(fault)],
  endProcess: [12, (world: World) => anyWorker(world).endProcesses({ all: world.random.oneIn(2) })],
  echo: [2, (world: World) => anyWorker(world).repeatEarlierRequest()],
  recover: [4, (world: World, fault) => world.call("recoverLeases", {}, fault)],
  runNow: [3, runNowOnce],
  release: [6, (world: World, fault) => world.call("releaseHolds", {}, fault)],
  pause: [2, onLoop("pauseLoop")],
  resume: [3, onLoop("resumeLoop")],
  cancelLoop: [1, onLoop("cancelRuns")],
  cancelRun: [2, (world: World, fault) => world.call("cancelRuns", { id: anyRun(world, isOpen).id }, fault)],
  edit: [3, (world: World, fault) => {
    const { random } = world;
    const patch = random.pick({ schedule: random.pick(...SCHEDULES) }, { overlap: random.pick(...OVERLAPS) }, {
      status: "stopped",
    });
    return world.call("updateLoop", { ...anyLoop(world), ...patch }, fault);
  }],
  decide: [3, (world: World, fault) => {
    const { parents = ["none"], part } = anyRun(world, (run) => isOpen(run) && run.job?.target.type === "approval");
    const decision = world.random.pick("approve", "approve", "reject");
    return world.call("decideApproval", { id: parents.at(-1), stepId: part?.stepId ?? "a", decision }, fault);
  }],
  deliver: [8, (world: World, fault) => {
    return world.call("routeEvent", { routeName: "route", event: event(`event-${world.random.below(6)}`) }, fault);
  }],
  carryOn: [1, (world: World, fault) => {
    return world.call("recoverWorkflowRun", { id: anyRun(world, (run) => run.flow && !isOpen(run)).id }, fault);
  }],
};

/** What happens between calls. */
export const EVENTS = {
  wait: [18, (world: World) => world.now += world.random.pick(1, 40 * SECOND, 3 * MINUTE, 5 * MINUTE, 11 * MINUTE)],
  stepForward: [2, (world: World) => world.now += world.random.pick(35 * MINUTE, 2 * HOUR)],
  stepBack: [2, (world: World) => world.now -= world.random.pick(SECOND, 6 * MINUTE, HOUR)],
  crash: [2, (world: World) => anyWorker(world).crash()],
  partition: [3, (world: World) => anyWorker(world).partitioned = world.random.oneIn(3)],
};
