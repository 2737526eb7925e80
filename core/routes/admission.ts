import { LoopsError } from "../errors.ts";
import { compact } from "../fields.ts";
import { newId } from "../ids.ts";
import { LoopDraft } from "../loops/draft.ts";
import { normalizeLabels } from "../loops/labels.ts";
import type { Loop } from "../loops/loop.ts";
import type { Context, Store } from "../ports.ts";
import { type Decision, nextVersion, put } from "../records.ts";
import type { Run } from "../runs/run.ts";
import { findTemplate } from "../templates/find.ts";
import type { Template } from "../templates/template.ts";
import { queueOf } from "../work/queue.ts";
import { workflowRunFields } from "../workflows/actions.ts";
import { anchorOf, newWorkflow } from "../workflows/create.ts";
import type { Workflow } from "../workflows/workflow.ts";
import { count, type Counts, COUNTS_ID, isFull, joinLine, leastUsed, noCounts, openLines } from "./caps.ts";
import { isFinal, type Request, type WorkItem } from "./item.ts";
import { type ItemCap, type Plan, planOf } from "./plan.ts";
import type { Locate } from "./project.ts";
import type { Settings } from "./settings.ts";
import { reviewOf } from "./task.ts";
import { routingLoop } from "./wake.ts";
import { nameOf, workflowOf } from "./workflow.ts";

/** What an admitted item got. */
export interface Admitted {
  workflow: Workflow;
  loop: Loop;
  run: Run;
}

/** Remembers what `find` gave for each key, a refusal too. */
function once<T>(find: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const found = new Map<string, Promise<T>>();
  return (key) => found.get(key) ?? found.set(key, find(key)).get(key)!;
}

/**
 * One decision about work items. It holds the tenant's counts, which it writes with whatever else it changes, so
 * that two servers cannot both take the last place.
 */
export class Admission {
  readonly store: Store;
  readonly now: number;
  readonly counts: Counts;
  /** Other writes that belong to the same decision. */
  readonly changes: Decision = [];
  readonly #row: Loop;
  readonly #before: string;
  readonly #items = new Map<string, WorkItem>();
  readonly #prepared = new Map<Plan, Promise<Workflow>>();
  readonly #template: (reference: string) => Promise<Template>;
  readonly #locate?: Locate;

  private constructor({ host }: Context, store: Store, now: number, row: Loop) {
    this.store = store;
    this.now = now;
    this.#row = row;
    this.counts = (row.routing as { counts: Counts }).counts;
    this.#before = JSON.stringify(this.counts);
    this.#template = once((reference) => findTemplate(store, reference));
    this.#locate = host && once(host.locateProject);
  }

  /** Where the store has row locks, rivals wait here for their turn. */
  static async open(context: Context, store: Store, now: number): Promise<Admission> {
    const { record: row, damagedVersion } = await store.lookUp("loops", COUNTS_ID);
    if (damagedVersion !== undefined) {
      throw new LoopsError(
        "STORE_UNUSABLE",
        "Cannot tell whether a route has room: the record of its counts is damaged",
      );
    }
    return new Admission(
      context,
      store,
      now,
      row ? nextVersion(row) : routingLoop(COUNTS_ID, now, { counts: noCounts() }),
    );
  }

  /** The items arrived from elsewhere, so none is admitted by itself. */
  get isHeld(): boolean {
    return this.#row.held === true;
  }

  /** An item as this decision has left it so far. */
  current(item: WorkItem): WorkItem {
    return this.#items.get(item.id) ?? item;
  }

  /** Changes an item, and keeps the counts true. A new one comes with version 0. */
  update(stored: WorkItem, fields: Partial<WorkItem>): WorkItem {
    const { counts } = this;
    const before = this.current(stored);
    const transient = fields.status && { line: undefined, holds: undefined, nextAttemptAt: undefined };
    const item = { ...this.#items.has(before.id) ? before : nextVersion(before), ...transient, ...fields };
    item.updatedAt = this.now;
    counts.open += Number(!isFinal(item)) - Number(before.version > 0 && !isFinal(before));
    count(counts, before.holds ?? [], -1);
    count(counts, item.holds ?? [], 1);
    if (item.status === "queued") counts.retryAt = Math.min(counts.retryAt ?? Infinity, item.nextAttemptAt ?? 0);
    this.#items.set(item.id, item);
    return item;
  }

  plan(request: Request): Promise<Plan> {
    return planOf(request, this.#locate);
  }

  /** The workflow for a plan, unless a pool has a say in it. Made once, so that many can be begun side by side. */
  prepare(plan: Plan, idempotencyKey: string): Promise<Workflow> {
    return this.#prepared.get(plan) ?? this.#prepared.set(plan, this.#build(plan, idempotencyKey)).get(plan)!;
  }

  /** Admits an item or defers it. If it throws, it has changed nothing. */
  async offer(stored: WorkItem, plan: Plan): Promise<{ item: WorkItem; admitted?: Admitted }> {
    const item = this.current(stored);
    const { project, group, scope, settings, request } = plan;
    const placing = {
      routeName: request.routeName,
      projectKey: project.key,
      projectGroup: group,
      routeScope: scope,
      maxAttempts: settings.maxAttempts,
    };
    const full = plan.caps.find((cap) => isFull(this.counts, cap));
    if (full) {
      // Whoever sends the event hears now that it could never run.
      if (item.version === 0) await this.prepare(plan, item.idempotencyKey);
      return { item: this.#defer(item, full, placing) };
    }
    const taken = plan.caps.map(({ keys }) => leastUsed(this.counts, keys).key);
    const chosen = plan.caps.flatMap(({ choices }, at) => choices?.get(taken[at]!) ?? []);
    const workflow = chosen.length > 0
      ? await this.#build(plan, item.idempotencyKey, Object.assign({}, ...chosen))
      : await this.prepare(plan, item.idempotencyKey);
    const admitted = this.#start(item, plan, workflow);
    return {
      admitted,
      item: this.update(item, {
        ...placing,
        status: "admitted",
        attempts: item.attempts + 1,
        holds: [...new Set(taken)],
        workflowId: admitted.workflow.id,
        workflowRunId: admitted.run.id,
        lastReason: undefined,
      }),
    };
  }

  /** Everything to commit: nothing, if all stays as it was. */
  decision(): Decision {
    const { counts } = this;
    const changes = [...this.changes, ...[...this.#items.values()].map((item) => put("workItems", item))];
    if (changes.length === 0 && JSON.stringify(counts) === this.#before) return [];
    const wakeAt = openLines(counts).length > 0 ? 0 : counts.retryAt;
    return [put("loops", { ...this.#row, routing: { counts, wakeAt }, updatedAt: this.now }), ...changes];
  }

  #defer(item: WorkItem, cap: ItemCap, placing: Partial<WorkItem>): WorkItem {
    const line = joinLine(this.counts, cap);
    const stays = item.line?.id === line.id && item.line.limit === line.limit && item.routeName === placing.routeName;
    if (stays) return item;
    const lastReason = `Waiting for room: ${cap.subject} is at its limit of ${cap.limit}`;
    return this.update(item, { ...placing, status: "deferred", line, lastReason });
  }

  async #build(plan: Plan, idempotencyKey: string, choice?: Partial<Settings>): Promise<Workflow> {
    const template = await this.#template(plan.templateId);
    const definition = await workflowOf(plan, template, await nameOf(plan, idempotencyKey), choice);
    // Archived from the start, it takes no name and nobody can start it outside the caps.
    return { ...await newWorkflow(definition, this.now), status: "archived" };
  }

  #start(item: WorkItem, { settings, project, fields }: Plan, workflow: Workflow): Admitted {
    const { now } = this;
    const input = { workflowInvocationId: item.invocationId, workflowWorkItemId: item.id };
    const start = workflowRunFields(workflow, { input, place: compact({ cwd: project.path, path: settings.path }) });
    const { reviewer } = reviewOf(settings, fields);
    start.job!.variables = { LOOPS_WORKFLOW_INVOCATION_ID: item.invocationId, LOOPS_WORKFLOW_WORK_ITEM_ID: item.id };
    start.job!.promptSuffix = reviewer && `\n\nThe GitHub reviewer of this task's pull request is ${reviewer}.`;
    const draft = new LoopDraft({
      ...anchorOf(workflow),
      version: 0,
      name: workflow.definition.name.replace(/workflow$/, "run"),
      runsOn: settings.runsOn && normalizeLabels(settings.runsOn),
      machine: settings.machine === undefined ? undefined : { id: settings.machine },
      routing: { itemId: item.id, status: "admitted" },
    }, now);
    const queue = queueOf(draft.loop);
    const run = draft.add({ status: "queued", trigger: "manual", scheduledFor: now, readyAt: now, queue, ...start });
    this.changes.push(put("workflows", workflow), ...draft.decision());
    return { workflow, loop: draft.loop, run };
  }
}

/** An item that is not stored yet. */
export function newItem(
  fields: Pick<WorkItem, "routeKey" | "idempotencyKey" | "sourceType" | "sourceRef" | "subjectRef">,
  now: number,
): WorkItem {
  const ids = { id: newId(now), invocationId: newId(now) };
  return {
    ...ids,
    version: 0,
    ...fields,
    status: "queued",
    attempts: 0,
    gateDeaths: 0,
    createdAt: now,
    updatedAt: now,
  };
}
