import { newId, timeOfId } from "../ids.ts";
import { type Change, type Decision, nextVersion, put } from "../records.ts";
import { isOpen, type Run } from "../runs/run.ts";
import { Shared } from "../work/shared.ts";
import { type Loop, noHistory } from "./loop.ts";

/** What a new run does not take from its loop. */
export type NewRun = Pick<Run, "status" | "trigger" | "scheduledFor"> & Partial<Run>;

/**
 * The working copy of one loop and some of its runs. Policy changes it, and all of it commits as one decision
 * under the loop's version. It keeps the loop's counts of open runs true.
 */
export class LoopDraft {
  readonly loop: Loop;
  readonly now: number;
  readonly shared: Shared;
  /** Other writes that belong to the same decision. */
  readonly changes: Change[] = [];
  readonly #known = new Map<string, Run>();
  readonly #changed = new Set<Run>();

  constructor(loop: Loop, now: number, shared: Shared = new Shared()) {
    this.shared = shared;
    this.loop = { ...nextVersion(loop), open: { ...loop.open } };
    this.now = now;
  }

  /** Brings a stored run into the draft, and returns the draft's copy of it. */
  include(stored: Run): Run {
    let run = this.#known.get(stored.id);
    if (!run) this.#known.set(stored.id, run = nextVersion(stored));
    return run;
  }

  /** The unfinished runs that the draft knows, oldest first; with `parts`, also those inside workflows and goals. */
  openRuns({ parts = false } = {}): Run[] {
    const runs = [...this.#known.values()].filter((run) => isOpen(run) && (parts || !run.parents));
    return runs.sort((a, b) => a.id < b.id ? -1 : 1);
  }

  /** The ids of enclosing runs that the draft still has to be given. */
  missingAncestors(): string[] {
    return [...this.#known.values()].flatMap((run) => run.parents ?? []).filter((id) => !this.#known.has(id));
  }

  /** The runs that a run is a part of, outermost first. */
  ancestorsOf({ id, parents = [] }: Run): Run[] {
    return parents.map((parentId) => {
      const parent = this.#known.get(parentId);
      if (!parent) throw new Error(`Run ${id} is a part of ${parentId}, which is missing or over`);
      return parent;
    });
  }

  parentOf(run: Run): Run | undefined {
    return this.ancestorsOf(run).at(-1);
  }

  rootOf(run: Run): Run {
    return this.ancestorsOf(run)[0] ?? run;
  }

  /** The runs that this draft will write. */
  changedRuns(): Run[] {
    return [...this.#changed];
  }

  /** Records a new run of this loop. */
  add(fields: NewRun): Run {
    const { loop, now } = this;
    // History is in order of id, also after the clock has stepped back.
    const newestMs = loop.latestRun ? timeOfId(loop.latestRun.id) : now;
    const run: Run = {
      id: newId(newestMs > now ? newestMs + 1 : now),
      version: 1,
      loopId: loop.id,
      loopName: loop.name,
      attempt: 1,
      createdAt: now,
      updatedAt: now,
      ...fields,
    };
    this.#known.set(run.id, run);
    if (!run.parents) loop.latestRun = { id: run.id, status: run.status, at: now };
    this.#count(run, 1);
    this.#changed.add(run);
    return run;
  }

  /** Changes a run that the draft knows. */
  update(run: Run, fields: Partial<Run>): void {
    const { loop, now } = this;
    this.#count(run, -1);
    Object.assign(run, fields).updatedAt = now;
    this.#count(run, 1);
    this.#changed.add(run);
    if (loop.unstartedRunId === run.id && run.status !== "queued") loop.unstartedRunId = undefined;
    if (loop.latestRun?.id === run.id) {
      loop.latestRun = { id: run.id, status: run.status, at: run.finishedAt ?? run.startedAt ?? run.createdAt };
    }
  }

  /** Counts afresh, for a draft that knows every unfinished run. It frees a loop from a run whose row was lost. */
  recount(): void {
    this.loop.open = noHistory().open;
    for (const run of this.#known.values()) this.#count(run, 1);
  }

  /** Everything to commit. */
  decision(): Decision {
    return [put("loops", this.loop), ...this.changedRuns().map((run) => put("runs", run)), ...this.changes];
  }

  #count(run: Run, step: 1 | -1): void {
    if (!isOpen(run) || run.parents) return;
    this.loop.open[run.status === "running" ? "running" : run.waits ?? "ready"] += step;
    if (run.inTurn && run.status === "running") this.loop.open.inTurn += step;
    if (run.trigger === "schedule") this.loop.open.slots += step;
  }
}
