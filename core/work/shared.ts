import type { AlertFacts } from "../alerts/facts.ts";
import { type Ledger, readLedger } from "../budgets/ledger.ts";
import type { LoopDraft } from "../loops/draft.ts";
import type { Store } from "../ports.ts";
import { nextVersion } from "../records.ts";
import { isOpen } from "../runs/run.ts";
import type { Graph } from "../workflows/graph.ts";
import { stepKey } from "../workflows/workflow.ts";

/** What the drafts of one batch have in common. */
export class Shared {
  readonly workflows = new Map<string, Graph>();
  /** The drafts that used the ledger. Each rests on what the others did to it, so they commit as one. */
  readonly ledgerUsers = new Set<LoopDraft>();
  alertFacts?: AlertFacts;
  /** Some draft has added to the outbox. */
  queuedAlerts = false;
  #ledger?: Ledger;

  /** The working copy of the tenant's ledger, for a draft that will change it or decide by it. */
  ledgerFor(draft: LoopDraft): Ledger {
    this.ledgerUsers.add(draft);
    return this.ledger;
  }

  /** Unset where no draft runs more than a plain command. */
  get ledgerIfRead(): Ledger | undefined {
    return this.#ledger;
  }

  get ledger(): Ledger {
    if (!this.#ledger) throw new Error("The ledger was not read");
    return this.#ledger;
  }

  /** Reads what policy will need for drafts that run more than a plain command: ancestors, workflows, the ledger. */
  async load(store: Store, drafts: readonly LoopDraft[]): Promise<void> {
    const involved = drafts.filter((draft) =>
      draft.loop.target.type !== "command" || draft.loop.goal || draft.openRuns({ parts: true }).some((run) => run.job)
    );
    if (involved.length === 0) return;
    const byLoop = new Map(involved.map((draft) => [draft.loop.id, draft]));
    const ancestors = new Set(involved.flatMap((draft) => draft.missingAncestors()));
    const [runs, ledger] = await Promise.all([store.get("runs", [...ancestors]), readLedger(store)]);
    for (const run of runs.filter(isOpen)) byLoop.get(run.loopId)?.include(run);
    this.#ledger = nextVersion(ledger);

    const hashes = new Map<string, string | undefined>();
    for (const draft of involved) {
      for (const { job, workflow } of [{ job: draft.loop, workflow: undefined }, ...draft.openRuns({ parts: true })]) {
        if (job?.target.type === "workflow") {
          hashes.set(job.target.workflowId, workflow?.hash ?? hashes.get(job.target.workflowId));
        }
      }
    }
    if (hashes.size === 0) return;
    const { loadGraph } = await import("../workflows/graph.ts");
    await Promise.all([...hashes].map(async ([id, hash]) => {
      const graph = await loadGraph(store, id, hash);
      if (graph) this.workflows.set(id, graph);
    }));
    await Promise.all(involved.map((draft) => this.#loadApprovals(store, draft)));
  }

  /** A step's failure ends the approvals that wait beside it. */
  async #loadApprovals(store: Store, draft: LoopDraft): Promise<void> {
    const keys = draft.openRuns({ parts: true }).flatMap(({ flow, workflow }) => {
      const graph = flow && this.workflows.get(workflow!.id);
      const waiting = graph?.approvals.filter((index) => flow!.states[index] === "r") ?? [];
      return waiting.map((index) => stepKey(flow!.lineage, graph!.definition.steps[index]!.id));
    });
    for (const part of await Promise.all(keys.map((key) => store.workflows.lastPart(key)))) {
      if (part && isOpen(part)) draft.include(part);
    }
  }
}
