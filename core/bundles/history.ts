/** The rules for what has happened. None of it may start anything, or be sent again, by arriving. */
import * as z from "zod/mini";
import { alertTargetSchema } from "../alerts/target.ts";
import { invalid } from "../errors.ts";
import { workflowTargetSchema } from "../loops/target.ts";
import { uniqueKey } from "../routes/item.ts";
import { NO_LINKS } from "../routes/outcome.ts";
import { isOpen, type Run } from "../runs/run.ts";
import { validate } from "../validate.ts";
import { eventId } from "../workflows/workflow.ts";
import { conflict, locate, type Rules } from "./rules.ts";
import { lacksSecrets } from "./secrets.ts";
import type { RowOf } from "./sections.ts";

/** The line in which deferred items arrive. It always has room, so each is judged afresh once it is activated. */
export const ARRIVAL_LINE = { id: "arrived", limit: 1_000_000 };

/** Whether a queued run does only what its loop, or a stored workflow, says. */
function canWait(run: Run, redacted: boolean): boolean {
  if (run.status !== "queued" || run.parents || run.flow || run.goal || run.attended) return false;
  if (run.job === undefined) return true;
  const { data: job } = z.strictObject({ target: workflowTargetSchema() }).safeParse(run.job);
  return job !== undefined && job.target.workflowId === run.workflow?.id && !(redacted && lacksSecrets(job));
}

function close(run: Run, note: (change: string) => void): void {
  const [status, error] = run.status === "running"
    ? ["abandoned", "It was under way when it was moved here, so its outcome is unknown"] as const
    : ["cancelled", "It had not started when it was moved here"] as const;
  Object.assign(run, { status, error, finishedAt: run.updatedAt });
  if (run.openParts) run.openParts = 0;
  if (run.flow) run.flow.states = run.flow.states.replaceAll("r", "f").replaceAll("p", "u");
  if (run.goal?.status === "active") run.goal.status = "cancelled";
  if (!run.parents) {
    note(status === "abandoned" ? "Recorded as abandoned, as it was running" : "Cancelled, as it was queued");
  }
}

export const RUN_RULES: Rules<"runs"> = {
  nameOf: ({ loopName }) => loopName,
  async prepare(intake, runs) {
    const findLoop = await locate(intake, "loops", runs.map(({ loopId }) => loopId));
    const findRun = await locate(intake, "runs", runs.flatMap(({ parents }) => parents?.at(-1) ?? []));
    const workflowIds = [...new Set(runs.flatMap(({ workflow }) => workflow?.id ?? []))];
    const findWorkflow = await locate(intake, "workflows", workflowIds);
    const hashes = new Map((await intake.future.get("workflows", workflowIds)).map(({ id, hash }) => [id, hash]));
    const rivals = await intake.context.store.bundles.rivals(runs);
    return (run, note) => {
      const isOfNewLoop = findLoop(run.loopId) === "staged";
      if (run.parents) findRun(run.parents.at(-1)!);
      if (Boolean(run.parents) !== Boolean(run.part)) throw invalid("A part needs both its parents and its place");
      if (run.flow && !run.workflow) throw invalid("A run with steps needs its workflow");
      if (rivals.has(run.id)) throw conflict(`Its slot or idempotency key belongs to run ${rivals.get(run.id)}`);
      if (run.workflow) {
        findWorkflow(run.workflow.id);
        // A server would look another tenant's workflow up by a forged one.
        run.workflow.hash = hashes.get(run.workflow.id)!;
      }
      // A loop that is already here has its own schedule, and is not held for the sake of a run.
      if (isOfNewLoop && canWait(run, intake.redacted)) return { fate: "review" };
      if (isOpen(run)) close(run, note);
      run.job = run.resume = run.readyAt = undefined;
    };
  },
};

/** For what belongs to a run. It comes only with its run, as one that is stored never changes. */
function ofRun<K extends "output" | "workflowEvents" | "lateResults">(runIdOf: (row: RowOf<K>) => string): Rules<K> {
  return {
    async prepare(intake, rows) {
      const findRun = await locate(intake, "runs", rows.map(runIdOf));
      return (row) => findRun(runIdOf(row)) === "stored" ? "skip" : undefined;
    },
  };
}

export const OUTPUT_RULES = ofRun<"output">(({ runId }) => runId);

export const LATE_RESULT_RULES = ofRun<"lateResults">(({ id }) => id);

export const EVENT_RULES: Rules<"workflowEvents"> = {
  ...ofRun<"workflowEvents">(({ workflowRunId }) => workflowRunId),
  normalize({ id, workflowRunId, sequence }) {
    if (id !== eventId(workflowRunId, sequence)) throw invalid("Its id does not follow from its run and sequence");
  },
};

export const WORK_ITEM_RULES: Rules<"workItems"> = {
  nameOf: ({ idempotencyKey }) => idempotencyKey,
  async prepare({ context }, items) {
    const stored = await context.store.routes.itemsWithKeys(items.map(uniqueKey));
    const holders = new Map(stored.map((item) => [uniqueKey(item), item.id]));
    return (item, note) => {
      const holder = holders.get(uniqueKey(item));
      if (holder) throw conflict(`Its event already has the work item ${holder}`);
      if (item.status === "running") {
        Object.assign(item, { status: "cancelled", lastReason: "Its run was under way when it was moved here" });
        note("Cancelled, as its run was under way: requeue it to run it again");
      } else if (item.status === "admitted") {
        Object.assign(item, { status: "queued", attempts: Math.max(0, item.attempts - 1), ...NO_LINKS });
        note("Queued again, as its run had not started");
      }
      item.line = item.status === "deferred" && item.line ? ARRIVAL_LINE : undefined;
      return { fate: item.status === "queued" || item.status === "deferred" ? "review" : "copy" };
    };
  },
};

export const RUNNER_RULES: Rules<"runners"> = {
  // It is online here only once it says so here.
  prepare: () => (runner) => void (runner.left = true),
};

export const DELIVERY_RULES: Rules<"deliveries"> = {
  nameOf: ({ alert }) => alert.title,
  prepare: () => async (delivery, note) => {
    if (delivery.status !== "delivered") await validate(alertTargetSchema(), delivery.target);
    if (delivery.status !== "pending") return;
    const error = "It was pending when it was moved here, so the other store may have sent it";
    Object.assign(delivery, { status: "failed", error, finishedAt: delivery.queuedAt });
    note('Not sent, as the other store may send it: "loops alerts retry" sends it from here');
  },
};
