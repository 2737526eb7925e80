import assert from "node:assert/strict";
import type { Scenario } from "../support/scenario.ts";

/** A step that runs a command and needs the steps that `needs` lists. */
export const step = (id: string, needs = "", fields = {}) => ({
  id,
  dependsOn: needs.split(" ").filter(Boolean),
  target: { type: "command", command: "true" },
  ...fields,
});

export const approval = (id: string, needs = "", fields = {}) =>
  step(id, needs, { target: { type: "approval" }, ...fields });

export const FAILS = { exitCode: 1 };

/** One run of a workflow in a scenario, driven step by step. */
export class Flow {
  /** The steps that were handed to the worker, in order. */
  readonly started: string[] = [];

  constructor(readonly scenario: Scenario, public id: string) {}

  /** Stores a workflow named "flow", queues a run of it, and has the worker claim what it can. */
  static async start(scenario: Scenario, steps, definition = {}, request = {}): Promise<Flow> {
    const { workflow } = await scenario.app.createWorkflow({ name: "flow", steps, ...definition });
    const { workflowRun } = await scenario.app.runWorkflow({ id: workflow.id, mode: "schedule", ...request });
    return await new Flow(scenario, workflowRun.id).claim();
  }

  /** The same through a loop named "job" with these fields, at its first slot. */
  static async schedule(scenario: Scenario, steps, { target = {}, ...fields } = {}, definition = {}): Promise<Flow> {
    await scenario.app.createWorkflow({ name: "flow", steps, ...definition });
    const schedule = { type: "once", at: new Date(scenario.clock.now()).toISOString() };
    await scenario.create({ schedule, target: { type: "workflow", workflowId: "flow", ...target }, ...fields });
    return await new Flow(scenario, "job").claim();
  }

  #note(tasks): this {
    this.started.push(...tasks.map((task) => task.variables.LOOPS_WORKFLOW_STEP_ID));
    return this;
  }

  async claim(): Promise<this> {
    return this.#note(await this.scenario.worker.claim());
  }

  /** The steps that the worker holds. */
  get running(): string[] {
    return [...this.scenario.worker.held.values()].map((task) => task.variables.LOOPS_WORKFLOW_STEP_ID);
  }

  task(stepId: string) {
    const task = [...this.scenario.worker.held.values()][this.running.indexOf(stepId)];
    assert.ok(task, `step ${stepId} is not running; these are: ${this.running}`);
    return task;
  }

  /** Ends a step, and in the same call claims what follows. */
  async finish(stepId: string, result = {}): Promise<this> {
    const { runId, claimToken } = this.task(stepId);
    const full = { ending: "exited", durationMs: 5, agoMs: 0, ..."ending" in result ? {} : { exitCode: 0 }, ...result };
    const { answers, tasks } = await this.scenario.worker.exchange({}, [{ runId, claimToken, result: full }]);
    assert.deepEqual(answers, ["accepted"]);
    return this.#note(tasks);
  }

  /** Ends steps until none runs: well, unless `results` says otherwise. */
  async drain(results = {}): Promise<this> {
    while (this.running.length > 0) await this.finish(this.running[0], results[this.running[0]]);
    return this;
  }

  /** The worker dies, and another of the same name takes its place. */
  async crash(): Promise<void> {
    await this.scenario.app.abandonWorker({ workerId: this.scenario.worker.id });
    this.scenario.worker.held.clear();
  }

  async run() {
    return (await this.scenario.app.getWorkflowRun({ id: this.id })).workflowRun;
  }

  async steps() {
    return (await this.scenario.app.listWorkflowSteps({ id: this.id })).steps;
  }

  /** Checks the run's status and its steps', written like "failed: a succeeded, b failed". */
  async assertState(expected: string): Promise<void> {
    const steps = (await this.steps()).map(({ stepId, status }) => `${stepId} ${status}`);
    assert.equal(`${(await this.run()).status}: ${steps.join(", ")}`, expected);
  }

  /** Its events, written like "step_started a", after checking that they are numbered without a gap. */
  async events(): Promise<string[]> {
    const { events } = await this.scenario.app.listWorkflowEvents({ id: this.id, limit: 1000 });
    assert.deepEqual(events.map(({ sequence }) => sequence), events.map((_, index) => index + 1));
    return events.map(({ eventType, stepId }) => [eventType, stepId].filter(Boolean).join(" "));
  }
}
