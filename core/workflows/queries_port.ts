import type { Run } from "../runs/run.ts";
import type { Workflow, WorkflowEvent } from "./workflow.ts";

interface Page {
  limit: number;
  offset?: number;
}

/** Reads of workflows, their runs and goals. */
export interface WorkflowQueries {
  /** The active one of that name, or else the newest. */
  named(name: string): Promise<Workflow | undefined>;
  withIdPrefix(prefix: string): Promise<Workflow[]>;
  /** Newest first. */
  list(status: Workflow["status"] | undefined, page: Page): Promise<Workflow[]>;
  count(status: Workflow["status"] | undefined): Promise<number>;
  /** Runs of workflows, newest first. `loopRunId` covers that run and the parts directly inside it. */
  runs(filter: { workflowIds?: string[]; loopRunId?: string }, page: Page): Promise<Run[]>;
  runWithKey(idempotencyKey: string): Promise<Run | undefined>;
  events(workflowRunId: string, afterSequence: number, limit: number): Promise<WorkflowEvent[]>;
  /** Runs that have a goal, newest first. */
  goals(status: string | undefined, page: Page): Promise<Run[]>;
  /** The parts directly inside a run, oldest first; with `afterId`, only the newer ones. */
  parts(runId: string, afterId?: string): Promise<Run[]>;
  /** The newest part with this key. */
  lastPart(key: string): Promise<Run | undefined>;
}
