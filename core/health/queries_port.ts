import type { Loop, LoopStatus } from "../loops/loop.ts";
import type { OutputChunk } from "../output/limits.ts";
import type { Run } from "../runs/run.ts";

/** Reads about many loops at once, so that a report costs a few queries for each page of loops. */
export interface HealthQueries {
  /** The next loops after an id that have one of the statuses, and with `includeArchived` also the archived ones. */
  loops(
    filter: { statuses: readonly LoopStatus[]; includeArchived?: boolean },
    after: string,
    limit: number,
  ): Promise<Loop[]>;
  /** For each loop and each way to fail, the newest such run, unless a later run succeeded. Oldest first. */
  unmendedFailures(loopIds: readonly string[]): Promise<Run[]>;
  /** The runs and parts that are running, oldest first. */
  running(loopIds: readonly string[]): Promise<Run[]>;
  /** The last `maxBytes` of each run's output, in order. */
  tails(runIds: readonly string[], maxBytes: number): Promise<(Omit<OutputChunk, "offset"> & { runId: string })[]>;
}
