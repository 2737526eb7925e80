import { readAlertFacts } from "../alerts/facts.ts";
import { trimOutbox } from "../alerts/outbox.ts";
import { raiseAlerts } from "../alerts/raise.ts";
import { callLine } from "../budgets/line.ts";
import { messageOf } from "../errors.ts";
import { LoopDraft } from "../loops/draft.ts";
import type { Loop } from "../loops/loop.ts";
import type { Context, Store } from "../ports.ts";
import { type Decision, put } from "../records.ts";
import { pruneLoop } from "../runs/prune.ts";
import { isOpen, type Run } from "../runs/run.ts";
import { SET_ASIDE_MS } from "./queries_port.ts";
import { settleRuns } from "./settle.ts";
import { Shared } from "./shared.ts";

function mayEndOpenRuns({ overlap, expiresAt, expiresAfterRuns, successesInRow, open }: Loop, now: number): boolean {
  if (open.running + open.ready + open.parked + open.held === 0) return false;
  return overlap === "replace" || (expiresAt ?? Infinity) <= now ||
    successesInRow + open.running >= (expiresAfterRuns ?? Infinity);
}

/** Decisions about many loops that commit together. One loop's fault or lost race does not touch the others. */
export class Batch {
  readonly now: number;
  readonly #context: Context;
  readonly #store: Store;
  readonly #drafts = new Map<string, LoopDraft>();
  readonly #shared = new Shared();
  readonly #broken = new Set<string>();
  readonly #others: Decision[] = [];
  readonly #won = new Set<LoopDraft | Decision>();

  constructor(context: Context, store: Store) {
    this.#context = context;
    this.#store = store;
    this.now = context.clock.now();
  }

  /** Opens a draft for each loop that has none, and brings the runs into theirs. */
  add(loops: readonly Loop[], runs: readonly Run[] = []): void {
    for (const loop of loops) {
      if (!this.#drafts.has(loop.id)) this.#drafts.set(loop.id, new LoopDraft(loop, this.now, this.#shared));
    }
    for (const run of runs) this.#drafts.get(run.loopId)?.include(run);
  }

  /** Like `add`, reading the runs' loops. */
  async addRuns(runs: readonly Run[]): Promise<void> {
    this.add(await this.#store.get("loops", [...new Set(runs.map((run) => run.loopId))]), runs);
  }

  /** Reads the other runs that policy may need to touch. Most loops have none. */
  async loadRelatedRuns(): Promise<void> {
    const { work } = this.#store;
    const reads: Promise<Run[]>[] = [];
    const unstarted: string[] = [];
    for (const draft of this.#drafts.values()) {
      const { loop } = draft;
      const isOverdue = draft.openRuns({ parts: true }).some(({ job }) => (job?.deadlineAt ?? Infinity) <= this.now);
      if (isOverdue || mayEndOpenRuns(loop, this.now)) reads.push(work.openRuns(loop.id));
      else if (loop.open.parked > 0) reads.push(work.firstParked(loop.id).then((run) => run ? [run] : []));
      if (loop.unstartedRunId && (loop.nextRunAt ?? Infinity) <= this.now) unstarted.push(loop.unstartedRunId);
    }
    for (const runs of await Promise.all([...reads, this.#store.get("runs", unstarted)])) this.add([], runs);
    await this.#shared.load(this.#store, this.drafts());
  }

  drafts(): LoopDraft[] {
    return [...this.#drafts.values()];
  }

  /** Applies policy to one loop's draft, if it has one. A fault sets that loop aside. */
  change(loopId: string, policy: (draft: LoopDraft) => void): LoopDraft | undefined {
    const draft = this.#drafts.get(loopId);
    if (!draft) return undefined;
    try {
      policy(draft);
      return draft;
    } catch (error) {
      this.#context.warn(`Cannot schedule loop ${loopId}: ${messageOf(error)}`);
      this.#drafts.delete(loopId);
      this.#broken.add(loopId);
      return undefined;
    }
  }

  settleAll(): void {
    for (const loopId of this.#drafts.keys()) this.change(loopId, settleRuns);
  }

  /** Adds a decision that needs no loop. */
  also(decision: Decision): Decision {
    this.#others.push(decision);
    return decision;
  }

  async commit(): Promise<void> {
    this.settleAll();
    this.#shared.alertFacts = await readAlertFacts(this.#context, this.#store, this.drafts());
    if (this.#shared.alertFacts) { for (const loopId of this.#drafts.keys()) this.change(loopId, raiseAlerts); }
    const { ledgerUsers } = this.#shared;
    const groups: (LoopDraft | Decision)[][] = this.drafts().filter((draft) => !ledgerUsers.has(draft)).map((
      draft,
    ) => [draft]);
    // A draft that broke may have left the ledger half changed, so the others try again without it.
    if (ledgerUsers.size > 0 && ![...ledgerUsers].some(({ loop }) => this.#broken.has(loop.id))) {
      groups.push([...ledgerUsers, [put("ledgers", this.#shared.ledger)]]);
    }
    // Last, or the progress of a run that is being stopped would defeat that stop in every pass.
    for (const decision of this.#others) groups.push([decision]);
    const decisions = groups.map((group) => group.flatMap((entry) => Array.isArray(entry) ? entry : entry.decision()));
    const won = await this.#store.commit(decisions);
    for (const entry of groups.filter((_, index) => won[index]).flat()) this.#won.add(entry);
  }

  won(entry: LoopDraft | Decision): boolean {
    return this.#won.has(entry);
  }

  /** Housekeeping after the commit: calls the budget's line, sets broken loops aside, and trims outbox and history. */
  async tidy(): Promise<void> {
    const { store, warn } = this.#context;
    try {
      const { ledgerUsers, ledgerIfRead } = this.#shared;
      if (ledgerUsers.size > 0 && Object.keys(ledgerIfRead!.line ?? {}).length > 0) await callLine(this.#context);
      if (this.#shared.queuedAlerts) await trimOutbox(this.#context);
      for (const loopId of this.#broken) await store.work.postpone(loopId, this.now + SET_ASIDE_MS);
      for (const draft of this.drafts()) {
        const { id, keep } = draft.loop;
        const ended = keep && this.won(draft) ? draft.changedRuns().filter((run) => !isOpen(run) && !run.parents) : [];
        // A long run may end behind many newer skips, and someone may be following it.
        const spareId = ended.findLast((run) => run.startedAt !== undefined)?.id;
        if (ended.length > 0) await pruneLoop(store, id, { keep, spareId, briefly: true });
      }
    } catch (error) {
      warn(`Cannot tidy after scheduling: ${messageOf(error)}`);
    }
  }
}

/** Fills a batch, commits it and tidies up. */
export async function inBatch<T>(
  context: Context,
  fill: (batch: Batch, store: Store) => Promise<T>,
): Promise<[Batch, T]> {
  const outcome = await context.store.reserving(async (store): Promise<[Batch, T]> => {
    const batch = new Batch(context, store);
    const filled = await fill(batch, store);
    await batch.commit();
    return [batch, filled];
  });
  await outcome[0].tidy();
  return outcome;
}
