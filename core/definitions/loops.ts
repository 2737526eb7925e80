import { isSame } from "../canonical.ts";
import { invalid, isLoopsError, LoopsError, quote } from "../errors.ts";
import { compact } from "../fields.ts";
import { draftWithOpenRuns } from "../loops/change.ts";
import { newLoop, normalizeDefinition } from "../loops/create.ts";
import { checkDefinition, checkExpiry } from "../loops/definition.ts";
import { LoopDraft } from "../loops/draft.ts";
import { followSettings, reschedule } from "../loops/edit.ts";
import { archive, unarchive } from "../loops/lifecycle.ts";
import type { Loop, LoopDefinition } from "../loops/loop.ts";
import { pause } from "../loops/status.ts";
import { vetLoop } from "../loops/vet.ts";
import type { Host } from "../ports.ts";
import { settle } from "../work/settle.ts";
import { findWorkflow } from "../workflows/find.ts";
import { chosenFields, itemOf, itemView, type LoopItem } from "./loop_definition.ts";
import { type Difference, eachItem, isAdopted, type Plan, sides, takeoverNotes } from "./plan.ts";
import { isConcealed, reveal } from "./secrets.ts";
import type { PlannedWorkflows } from "./workflows.ts";

/** Whether a time counts from the present, as `+5m` does. */
export const isRelativeTime = (time: string) => /^\s*(\+|now\s*$)/i.test(time);

function relativeTimesOf({ schedule, expiresAt }: LoopItem): Loop["relativeTimes"] {
  const at = schedule.type === "once" && isRelativeTime(schedule.at) ? schedule.at : undefined;
  const expiry = expiresAt !== undefined && isRelativeTime(expiresAt) ? expiresAt : undefined;
  return at || expiry ? compact({ at, expiresAt: expiry }) : undefined;
}

/** What an item means for a loop that exists. What depends on when and where it is applied is no change. */
async function wantedOf({ store, now }: Plan, item: LoopItem, stored: Loop): Promise<LoopDefinition> {
  const wanted = chosenFields(normalizeDefinition(item, now));
  const [relative, earlier] = [relativeTimesOf(item), stored.relativeTimes];
  if (relative?.at && relative.at === earlier?.at && stored.schedule.type === "once") wanted.schedule = stored.schedule;
  if (relative?.expiresAt && relative.expiresAt === earlier?.expiresAt) {
    wanted.expiresAt = stored.expiresAt ?? wanted.expiresAt;
  }
  if (wanted.target.type === "workflow") {
    wanted.target = { ...wanted.target, workflowId: (await findWorkflow(store, wanted.target.workflowId)).id };
  }
  if (isSame({ ...wanted.target, path: stored.target.path }, stored.target)) wanted.target = stored.target;
  return wanted;
}

/** A host that looks only once at a directory and environment file, which most loops of a file share. */
function lookingOnce(host: Host): Host {
  const looked = new Map<string, Promise<void>>();
  return {
    ...host,
    checkTarget(target, options) {
      if (options.program || target.type !== "command") return host.checkTarget(target, options);
      const place = `${target.cwd}\0${target.envFile}`;
      if (!looked.has(place)) looked.set(place, host.checkTarget(target, options));
      return looked.get(place)!;
    },
  };
}

class LoopPlanner {
  readonly #plan: Plan;
  readonly #drafts: LoopDraft[] = [];

  constructor(plan: Plan) {
    this.#plan = plan;
  }

  async create({ paused, preflight = false, ...item }: LoopItem): Promise<void> {
    const { context, store, now, source } = this.#plan;
    const loop = newLoop(reveal(item, undefined), now);
    const draft = new LoopDraft(Object.assign(loop, { version: 0, source, relativeTimes: relativeTimesOf(item) }), now);
    const notes = await vetLoop(context, store, draft.loop, { preflight });
    if (paused) pause(draft);
    this.#drafts.push(draft);
    await this.#tell("create", undefined, draft.loop, [...notes ?? [], ...paused ? ["It starts paused"] : []]);
  }

  async update(given: LoopItem, stored: Loop): Promise<void> {
    const plan = this.#plan;
    const item = isConcealed(given) ? reveal(given, await itemOf(plan.store, stored)) : given;
    const wanted = await wantedOf(plan, item, stored);
    const isArchived = stored.archivedAt !== undefined;
    const differs = isArchived || !isSame(wanted, chosenFields(stored));
    if (!differs && !isAdopted(plan, stored)) return;
    const draft = await this.#draft(stored);
    Object.assign(draft.loop, { source: plan.source ?? stored.source, relativeTimes: relativeTimesOf(item) });
    if (!differs) return;
    const notes = await this.#redefine(draft, wanted, item.preflight);
    if (isArchived) unarchive(draft);
    await this.#tell(isArchived ? "restore" : "update", stored, draft.loop, [...takeoverNotes(plan, stored), ...notes]);
  }

  /** Moves a loop that the file does not define to the new revision of its workflow. */
  async retarget(stored: Loop, workflowId: string): Promise<void> {
    const draft = await this.#draft(stored);
    const target = { ...stored.target, workflowId };
    const notes = await this.#redefine(draft, { ...chosenFields(stored), target }).catch((error) => {
      if (!isLoopsError(error)) throw error;
      throw new LoopsError(error.code, `Cannot change the workflow of loop ${quote(stored.name)}: ${error.message}`);
    });
    await this.#tell("update", stored, draft.loop, notes);
  }

  async prune(stored: Loop): Promise<void> {
    const draft = await this.#draft(stored);
    archive(draft);
    draft.loop.updatedAt = draft.now;
    this.#plan.differences.push({ kind: "loop", name: stored.name, action: "archive" });
  }

  finish(): void {
    for (const draft of this.#drafts) {
      settle(draft);
      this.#plan.changes.push(...draft.decision());
    }
  }

  async #draft(stored: Loop): Promise<LoopDraft> {
    const draft = await draftWithOpenRuns(this.#plan.store, stored, this.#plan.now);
    this.#drafts.push(draft);
    return draft;
  }

  async #redefine(draft: LoopDraft, { schedule, ...wanted }: LoopDefinition, preflight = false): Promise<string[]> {
    const { loop, now } = draft;
    if (wanted.target.type !== loop.target.type && loop.open.running > 0) {
      throw new LoopsError(
        "LOOP_BUSY",
        `Cannot change what kind of thing ${quote(loop.name)} runs while it is running`,
      );
    }
    const movesInTime = wanted.expiresAt !== loop.expiresAt ||
      (loop.status !== "expired" && !isSame(schedule, loop.schedule));
    const follows = loop.target.type === "workflow" && wanted.target.type === "workflow" &&
      loop.target.workflowId !== wanted.target.workflowId;
    if (!isSame(schedule, loop.schedule)) reschedule(draft, schedule);
    Object.assign(loop, wanted, { target: { ...wanted.target }, updatedAt: now });
    if (movesInTime) checkExpiry(loop, now);
    checkDefinition(loop);
    const notes = await vetLoop(this.#plan.context, this.#plan.store, loop, { preflight });
    followSettings(draft);
    return [...follows ? ["Its next run uses the workflow as it is now defined"] : [], ...notes ?? []];
  }

  async #tell(action: Difference["action"], before: Loop | undefined, after: Loop, notes: string[]): Promise<void> {
    const { store, differences } = this.#plan;
    differences.push(compact({
      kind: "loop",
      name: after.name,
      action,
      ...sides(before && await itemOf(store, before), await itemOf(store, after), itemView),
      notes: notes.length > 0 ? notes : undefined,
    }));
  }
}

/** The stored loops that a file may change, so that a small file is quick in a large store. */
async function loopsConcerned(plan: Plan, items: LoopItem[], { successors }: PlannedWorkflows): Promise<Loop[]> {
  const { store: { loops }, prune, source } = plan;
  const found = await Promise.all([
    loops.withNames(items.map(({ name }) => name)),
    prune ? loops.withField("source", source) : [],
    successors.size > 0 ? loops.withField("workflowId") : [],
  ]);
  return found.flat().sort((a, b) => a.id < b.id ? -1 : 1);
}

/** Plans the loops of a file, and those outside it that its workflows or its pruning touch. */
export async function planLoops(plan: Plan, items: LoopItem[], workflows: PlannedWorkflows): Promise<void> {
  const { source } = plan;
  const context = { ...plan.context, host: plan.context.host && lookingOnce(plan.context.host) };
  const planner = new LoopPlanner({ ...plan, context, store: workflows.store });
  const byName = new Map<string, Loop>();
  for (const loop of await loopsConcerned(plan, items, workflows)) {
    const rival = byName.get(loop.name);
    // Of the archived loops, only the latest that this file defined can come back.
    const counts = loop.archivedAt === undefined || (source !== undefined && loop.source === source);
    if (counts && (!rival || (loop.archivedAt ?? Infinity) > (rival.archivedAt ?? Infinity))) {
      byName.set(loop.name, loop);
    }
  }
  await eachItem("loops", items, (item) => {
    const stored = byName.get(item.name);
    byName.delete(item.name);
    const { target } = item;
    if (
      target.type === "workflow" && workflows.pruned.some(({ definition }) => definition.name === target.workflowId)
    ) {
      throw invalid(`Cannot prune the workflow ${quote(target.workflowId)}: this loop runs it`);
    }
    return stored ? planner.update(item, stored) : planner.create(item);
  });
  for (const loop of byName.values()) {
    if (loop.archivedAt !== undefined) continue;
    const successor = loop.target.type === "workflow" && workflows.successors.get(loop.target.workflowId);
    if (plan.prune && loop.source === source) await planner.prune(loop);
    else if (successor) await planner.retarget(loop, successor.id);
  }
  planner.finish();
}
