import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { contention, MAX_ROUNDS } from "../decide.ts";
import { list } from "../fields.ts";
import { LANES } from "../loops/target.ts";
import type { Context } from "../ports.ts";
import type { Claimant } from "./claim.ts";
import { runPass } from "./pass.ts";
import {
  claimantOf,
  MAX_LANE_CAPACITY,
  type Report,
  REPORT_ANSWERS,
  type ReportAnswer,
  reportSchema,
  type Task,
  taskSchema,
  workerSchema,
} from "./protocol.ts";
import { taskOf } from "./task.ts";

const NO_ROOM = { command: 0, agent: 0 };

/** Tasks that were claimed for a worker and that it does not hold, because the reply never reached it. */
async function undeliveredTasks(context: Context, runIds: string[]): Promise<Task[]> {
  const { store } = context;
  const runs = (await store.get("runs", runIds)).filter((run) => run.status === "running");
  const loops = new Map((await store.get("loops", runs.map((run) => run.loopId))).map((loop) => [loop.id, loop]));
  return Promise.all(
    runs.filter((run) => loops.has(run.loopId)).map((run) => taskOf(context, loops.get(run.loopId)!, run)),
  );
}

/** Repeats the reports that lost a race, until each has its answer. */
async function settleReports(
  context: Context,
  claimant: Claimant,
  reports: readonly Report[],
  answers: (ReportAnswer | undefined)[],
): Promise<ReportAnswer[]> {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const lost = reports.filter((_, index) => !answers[index]);
    if (lost.length === 0) return answers as ReportAnswer[];
    const again = (await runPass(context, { claimant: { ...claimant, free: NO_ROOM }, reports: lost })).answers;
    answers = answers.map((answer) => answer ?? again.shift());
  }
  throw contention();
}

export const exchangeWork = capability({
  summary: "A worker's one call: report progress and results, and claim tasks. Safe to repeat",
  access: "runner",
  route: "POST /v1/work/exchange",
  input: () =>
    z.strictObject({
      worker: workerSchema(),
      reports: z._default(list(reportSchema(), LANES.length * MAX_LANE_CAPACITY * 2), []),
    }),
  output: () =>
    z.object({
      tasks: z.array(taskSchema()),
      /** One for each report, in order. */
      answers: z.array(z.enum(REPORT_ANSWERS)),
      /** Held runs whose processes must end: cancelled, replaced, recovered or deleted. */
      stop: z.array(z.string()),
      /** Unfinished runs that are kept for this worker and are not its tasks yet. */
      reserved: z.int(),
      /** Runs that this call recorded as skipped. */
      skipped: z.array(z.string()),
    }),
  async handler(context, { worker, reports }) {
    const claimant = claimantOf(context.actor, worker);
    const assignments = await context.store.work.assignments(claimant.workerId);
    const known = new Set([...worker.holding, ...reports.map((report) => report.runId)]);
    const undelivered = assignments.filter(({ id, claimed }) => claimed && !known.has(id)).map(({ id }) => id);
    const resent = undelivered.length > 0 ? await undeliveredTasks(context, undelivered) : [];
    for (const { lane } of resent) claimant.free[lane] = Math.max(0, claimant.free[lane] - 1);

    // A resent task's lease starts again, because its worker will count it from this call.
    const all = [...reports, ...resent.map(({ runId, claimToken }) => ({ runId, claimToken }))];
    const pass = await runPass(context, {
      schedules: worker.schedules && !context.actor.runner,
      claimant,
      reports: all,
    });
    const answers = await settleReports(context, claimant, all, pass.answers);
    const renewals = answers.splice(reports.length);
    const mayGoOn = new Set(assignments.filter(({ mustStop }) => !mustStop).map(({ id }) => id));
    return {
      tasks: [...resent.filter((_, index) => renewals[index] === "accepted"), ...pass.tasks],
      answers,
      stop: [...worker.holding, ...undelivered].filter((id) => !mayGoOn.has(id)),
      reserved: assignments.filter(({ claimed }) => !claimed).length,
      skipped: pass.skipped,
    };
  },
});
