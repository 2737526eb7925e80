import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { compact, iso, reference } from "../fields.ts";
import type { Context } from "../ports.ts";
import { hasRunnerOnline, NO_RUNNER_ONLINE } from "../runners/runner.ts";
import { isDue, isOpen, type Run } from "../runs/run.ts";
import { runSchema, runView } from "../runs/view.ts";
import { describeSchedule } from "../schedules/describe.ts";
import { relativeTime } from "../schedules/relative.ts";
import { findLoop } from "./find.ts";
import { type Loop, startOf } from "./loop.ts";
import { loopSchema, loopView } from "./view.ts";

const RECENT_RUNS = 20;

const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const moment = (ms: number, now: number) => `${relativeTime(ms, now)} (${iso(ms)})`;

function standing(loop: Loop, now: number): string {
  if (loop.archivedAt !== undefined) return "It is archived, so it will not run until it is unarchived.";
  if (loop.held) return 'It is held since it arrived: switch its old scheduler off, then run "loops activate".';
  if (loop.status === "paused") return "It is paused, so it will not run until it is resumed.";
  if (loop.status === "expired") {
    return loop.successesInRow >= (loop.expiresAfterRuns ?? Infinity)
      ? `It expired after ${plural(loop.successesInRow, "successful run")} in a row, and will not run again.`
      : "It has expired, and will not run again.";
  }
  if (loop.status === "stopped") {
    return loop.schedule.type === "once" && loop.lastSlotAt !== undefined
      ? "Its only slot is over, so it will not run again."
      : "It is stopped, so it will not run until it is resumed.";
  }
  if (loop.schedule.type === "boot") return "It runs when its machine next starts.";
  if (loop.nextRunAt === undefined) {
    return loop.schedule.type === "once"
      ? "It has no further slot."
      : "Its next slot is set when the current run ends.";
  }
  if (loop.nextRunAt >= (loop.expiresAt ?? Infinity)) {
    return `It expires ${moment(loop.expiresAt!, now)}, before its next slot.`;
  }
  const start = startOf(loop, loop.nextRunAt);
  return start > now
    ? `Its next run is due ${moment(start, now)}.`
    : `It is overdue: a slot was due ${moment(start, now)}.`;
}

function past(run: Run, now: number): string {
  const cause = run.error ? `: ${run.error.replace(/\.$/, "")}` : "";
  const when = relativeTime(run.finishedAt!, now);
  if (run.status === "skipped") {
    return `${plural(run.stretch?.slots ?? 1, "slot")} skipped ${when} (${run.reason})${cause}.`;
  }
  const verb = { timed_out: "timed out", abandoned: "was abandoned", cancelled: "was cancelled" }[run.status as string];
  return `Its last run ${verb ?? run.status} ${when}${run.attempt > 1 ? `, at attempt ${run.attempt}` : ""}${cause}.`;
}

function waiting(loop: Loop, run: Run, now: number): string {
  if (run.status === "running" && run.goal) {
    return `Run ${run.id} started ${relativeTime(run.startedAt!, now)} and is at turn ${run.goal.turn} of its goal.`;
  }
  if (run.status === "running" && run.flow) {
    return `Run ${run.id} started ${relativeTime(run.startedAt!, now)} and has not ended. ` +
      `See its steps with "loops workflows inspect ${run.id}".`;
  }
  if (run.status === "running") {
    return `Run ${run.id} started ${relativeTime(run.startedAt!, now)} on ${run.claimedBy} and has not ended.`;
  }
  const subject = run.attempt > 1 ? `Attempt ${run.attempt} of ${loop.maxAttempts}` : `Run ${run.id}`;
  if (run.waits) {
    return `${subject} waits for ${run.waits === "held" ? "the loop to be resumed" : "an earlier run to end"}.`;
  }
  if (run.delayedBy) return `${subject} waits for other runs to give back the budget that they have reserved.`;
  if (!isDue(run, now)) return `${subject} starts ${moment(run.readyAt!, now)}.`;
  const labels = loop.runsOn?.length ? ` with the labels ${loop.runsOn.join(", ")}` : "";
  return `${subject} waits for a free worker${labels}${loop.machine ? ` on ${loop.machine.id}` : ""}.`;
}

async function obstacles({ host, store }: Context, loop: Loop, now: number): Promise<string[]> {
  const lines = [];
  if (loop.tripped && loop.status === "active") {
    lines.push(
      `Its circuit breaker is open after ${plural(loop.failuresInRow, "failure")} in a row: slots are skipped until ` +
        `a probe ${moment(loop.tripped.probeAt, now)}. Resuming the loop closes it now.`,
    );
  }
  if (loop.status !== "active" && loop.open.ready === 0) return lines;
  if (loop.paid) lines.push(...await (await import("../budgets/explain.ts")).spendingObstacles(store, loop, now));
  if (!host && !await hasRunnerOnline(store, loop, now)) {
    lines.push(NO_RUNNER_ONLINE);
  } else if (host?.hasDaemon() === false) {
    lines.push('No daemon is running, so nothing will start it. Start one with "loops daemon start".');
  }
  return lines;
}

export const explainLoop = capability({
  summary: "Say in plain words why a loop did or did not run, and when it will",
  access: "read",
  route: "GET /v1/loops/{id}/why",
  input: () => z.strictObject({ id: reference() }),
  output: () =>
    z.object({
      loop: loopSchema(),
      schedule: z.string(),
      reasons: z.array(z.string()),
      nextRunAt: z.optional(z.string()),
      recentRuns: z.array(runSchema()),
    }),
  async handler(context, { id }) {
    const { store } = context;
    const now = context.clock.now();
    const loop = await findLoop(store, id);
    const [recent, [running], [queued]] = await Promise.all([
      store.runs.list({ loopId: loop.id }, { limit: RECENT_RUNS }),
      store.runs.list({ loopId: loop.id, status: "running" }, { limit: 1 }),
      store.runs.list({ loopId: loop.id, status: "queued" }, { limit: 1 }),
    ]);
    const ended = recent.filter((run) => !isOpen(run));
    const lastRun = ended.find((run) => run.status !== "skipped");
    const skips = ended.filter((run) => run.status === "skipped");
    // A skip just before the last run is how downtime shows, so it is worth telling too.
    const lastSkip = skips.find((run) => ended.indexOf(run) < 2);
    const reasons = [
      ...recent.length === 0 ? ["It has not run yet."] : [],
      ...ended.filter((run) => run === lastRun || run === lastSkip).map((run) => past(run, now)),
      ...lastRun?.agent?.warnings?.map((warning) => `Its last run had a warning: ${warning}`) ?? [],
      ...[running, queued].flatMap((run) => run ? [waiting(loop, run, now)] : []),
      standing(loop, now),
      ...await obstacles(context, loop, now),
    ];
    return compact({
      loop: loopView(loop),
      schedule: await describeSchedule(loop.schedule),
      reasons,
      nextRunAt: loop.status === "active" ? iso(loop.nextRunAt) : undefined,
      recentRuns: recent.slice(0, 5).map(runView),
    });
  },
});
