import { isSame } from "../canonical.ts";
import { draftWithOpenRuns } from "../loops/change.ts";
import { LoopDraft } from "../loops/draft.ts";
import { arrive } from "../loops/held.ts";
import type { Loop } from "../loops/loop.ts";
import { pause, restartSchedule } from "../loops/status.ts";
import type { Store } from "../ports.ts";
import { type Decision, nextVersion, put, type Records, type Table } from "../records.ts";
import { type Counts, COUNTS_ID, noCounts } from "../routes/caps.ts";
import type { WorkItem } from "../routes/item.ts";
import { routingLoop } from "../routes/wake.ts";
import type { Run } from "../runs/run.ts";
import { slotAfter } from "../schedules/slots.ts";
import { queueOf } from "../work/queue.ts";
import { anchorOf } from "../workflows/create.ts";
import { ARRIVAL_LINE } from "./history.ts";
import { RULES } from "./intake.ts";
import type { Stage, StagedRow } from "./queries_port.ts";
import { conflict, type Rules } from "./rules.ts";

const REPLACEABLE = ["workflows", "templates", "ledgers", "routes", "alertSettings"] as const;

/** What commits together with the staged rows. */
export interface ArrivalPlan {
  changes: Decision;
  isStaged(table: Table, id: string): boolean;
  /** The loops that wait for `activate`, and those that are active. */
  held: number;
  active: number;
  heldItems: number;
}

/** The stored rows that staged ones replace, each with what it becomes. They may have changed since it was staged. */
async function replacements<T extends typeof REPLACEABLE[number] | "loops">(
  store: Store,
  table: T,
  staged: StagedRow<T>[],
): Promise<{ stored: Records[T]; incoming: Records[T]; merged: Records[T] }[]> {
  const rows = staged.filter(({ fate }) => fate === "replace").map(({ row }) => row as Records[T]);
  const found = new Map((await store.get(table, rows.map(({ id }) => id))).map((row) => [row.id, row]));
  return rows.map((incoming) => {
    const stored = found.get(incoming.id);
    if (!stored) throw conflict(`Cannot replace ${incoming.id}: it was deleted during the import`);
    const merged = (RULES[table] as Rules<T>).replaced!(stored as never, incoming as never) as Records[T];
    return { stored, incoming, merged };
  });
}

/** Drafts of the loops that the import adds or replaces, with their queued runs. */
async function arrivingLoops(store: Store, stage: Stage, staged: StagedRow<"loops">[], now: number) {
  const drafts = new Map<string, LoopDraft>();
  for (const { row, fate } of staged) if (fate !== "replace") drafts.set(row.id, new LoopDraft(row, now));
  for (const { row } of await stage.toReview("runs")) drafts.get(row.loopId)!.include(row);
  for (const draft of drafts.values()) draft.recount();
  for (const { stored, incoming, merged } of await replacements(store, "loops", staged)) {
    const draft = await draftWithOpenRuns(store, { ...merged, paid: incoming.paid, updatedAt: now }, now);
    if (!isSame(stored.schedule, merged.schedule) && stored.nextRunAt !== undefined) restartSchedule(draft);
    if (incoming.status === "paused" && !incoming.held) pause(draft);
    drafts.set(stored.id, draft);
  }
  for (const draft of drafts.values()) {
    for (const run of draft.openRuns().filter(({ status, workerId }) => status === "queued" && !workerId)) {
      draft.update(run, { queue: queueOf(draft.loop), readyAt: run.readyAt ?? now });
    }
  }
  return drafts;
}

/** Tells a loop of the runs that it gets, so that it never makes one of their slots again. */
function learnHistory(draft: LoopDraft, { run, lastSlotAt }: { run: Run; lastSlotAt?: number }): void {
  const { loop } = draft;
  if (run.id > (loop.latestRun?.id ?? "")) {
    loop.latestRun = { id: run.id, status: run.status, at: run.finishedAt ?? run.startedAt ?? run.createdAt };
  }
  if (lastSlotAt === undefined) return;
  loop.lastSlotAt = Math.max(lastSlotAt, loop.lastSlotAt ?? -Infinity);
  if ((loop.nextRunAt ?? Infinity) > loop.lastSlotAt) return;
  loop.nextRunAt = slotAfter(loop.schedule, loop.lastSlotAt);
  if (loop.nextRunAt === undefined && loop.schedule.type !== "once") restartSchedule(draft);
}

/** The tenant's counting row, with the waiting items in it. */
async function countsWith(store: Store, items: WorkItem[], now: number): Promise<LoopDraft> {
  const [stored] = await store.get("loops", [COUNTS_ID]);
  const row: Loop = stored ?? { ...routingLoop(COUNTS_ID, now, { counts: noCounts() }), version: 0 };
  const { counts } = row.routing as { counts: Counts };
  counts.open += items.length;
  if (items.some(({ line }) => line)) counts.lines[JSON.stringify([ARRIVAL_LINE.id])] = { ...ARRIVAL_LINE };
  if (items.some(({ status }) => status === "queued")) counts.retryAt = 0;
  return new LoopDraft({ ...row, routing: { counts, wakeAt: 0 } }, now);
}

/** Plans the end of an import: what it replaces, and that all it brings is held. */
export async function planArrival(store: Store, stage: Stage, now: number, activate: boolean): Promise<ArrivalPlan> {
  const changes: Decision = [];
  for (const table of REPLACEABLE) {
    const replaced = await replacements(store, table, await stage.toReview(table));
    for (const { merged } of replaced) changes.push(put(table, nextVersion(merged)));
  }
  const stagedLoops = await stage.toReview("loops");
  const arriving = await arrivingLoops(store, stage, stagedLoops, now);
  const workflows = (await stage.toReview("workflows")).map(({ row }) => row).filter(({ id }) => !arriving.has(id));
  const anchored = await store.bundles.existing("loops", workflows.map(({ id }) => id));
  for (const workflow of workflows) if (!anchored.has(workflow.id)) changes.push(put("loops", anchorOf(workflow)));

  const heads = await stage.heads();
  const drafts = new Map(arriving);
  for (const loop of await store.get("loops", heads.map(({ run }) => run.loopId).filter((id) => !drafts.has(id)))) {
    drafts.set(loop.id, new LoopDraft(loop, now));
  }
  for (const head of heads) {
    const draft = drafts.get(head.run.loopId);
    if (!draft) throw conflict(`Cannot add runs to loop ${head.run.loopId}: it was deleted during the import`);
    learnHistory(draft, head);
  }
  const items = (await stage.toReview("workItems")).map(({ row }) => row);
  const counting = items.length > 0 ? [await countsWith(store, items, now)] : [];
  for (const draft of [...arriving.values(), ...counting]) arrive(draft, { activate });

  const added = new Set(stagedLoops.filter(({ fate }) => fate !== "replace").map(({ row }) => row.id));
  const addedRuns = new Set([...added].flatMap((id) => drafts.get(id)!.changedRuns().map((run) => run.id)));
  const visible = [...arriving.values()].map(({ loop }) => loop).filter((loop) => !loop.internal && !loop.archivedAt);
  return {
    changes: [...changes, ...[...drafts.values(), ...counting].flatMap((draft) => draft.decision())],
    isStaged: (table, id) => table === "loops" ? added.has(id) : table === "runs" && addedRuns.has(id),
    held: visible.filter(({ held }) => held).length,
    active: visible.filter(({ status }) => status === "active").length,
    heldItems: activate ? 0 : items.length,
  };
}
