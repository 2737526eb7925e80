import type { LoopsApplication } from "../../core/application.ts";
import type { LoopView } from "../../core/loops/view.ts";
import { formatDuration } from "../../core/schedules/duration.ts";
import type { Answer, Call, Line } from "../command.ts";
import { runTable } from "../runs/table.ts";
import { counted, moment, statusSpan } from "../terminal/format.ts";
import { fields } from "../terminal/layout.ts";
import { standingOf, timing } from "./summary.ts";

const span = (ms: number | null | undefined) => ms ? formatDuration(ms) : undefined;

async function details(app: LoopsApplication, loop: LoopView): Promise<Line[]> {
  const { target, schedule, latestRunStatus: last } = loop;
  const isPlain = target.type === "command" && !loop.goal;
  const contents = isPlain ? undefined : await (await import("./contents.ts")).contentsOf(app, loop);
  const account = target.type === "workflow" ? undefined : target.account;
  const rows = fields({
    Name: { text: loop.name, style: "bold" },
    Id: loop.id,
    Description: loop.description,
    Status: statusSpan(standingOf(loop)),
    Labels: loop.labels.join(", "),
    Cron: schedule.type === "cron" && schedule.expression,
    ...await timing(loop),
    "Last run": last && statusSpan(last, `${last}, ${moment(loop.lastRunAt!)}`),
    Unfinished: loop.runningCount + loop.queuedCount > 0 && `${loop.runningCount} running, ${loop.queuedCount} queued`,
    ...target.type === "command" && {
      [target.shell ? "Command" : "Program"]: target.command,
      Arguments: target.args?.map((argument) => JSON.stringify(argument)).join(" "),
      Input: target.stdin && JSON.stringify(target.stdin),
      Environment: target.likeCron && "as under cron",
    },
    ...contents?.rows,
    "Only when": loop.when,
    Account: account && `${account.profile}${account.tool ? ` (${account.tool})` : ""}`,
    Directory: target.cwd,
    Variables: Object.keys(target.env ?? {}).join(", "),
    "Env file": target.envFile,
    Preflight: target.preflight?.beforeRun && "before each run",
    Timeout: span(target.timeoutMs) ?? "none",
    "Idle timeout": target.type === "workflow" ? undefined : span(target.idleTimeoutMs),
    Overlap: loop.overlap,
    "Catch-up": loop.catchUp === "all" ? `all, up to ${loop.catchUpLimit}` : loop.catchUp,
    Attempts: loop.maxAttempts > 1 && `${loop.maxAttempts}, first retry after ${formatDuration(loop.retryDelayMs)}`,
    Jitter: span(loop.jitterMs),
    Breaker: typeof loop.breaker === "number" ? `after ${counted(loop.breaker, "failure")} in a row` : loop.breaker,
    "Breaker open": loop.breakerOpenUntil && `until ${moment(loop.breakerOpenUntil)}`,
    Expires: loop.expiresAt && moment(loop.expiresAt),
    "Expires after": loop.expiresAfterRuns && `${counted(loop.expiresAfterRuns, "successful run")} in a row`,
    Keeps: loop.keep && counted(loop.keep, "run"),
    Notify: loop.notify && (loop.notify.join(", ") || "off"),
    Remind: loop.remindEveryMs === 0 ? "off" : loop.remindEveryMs && `every ${formatDuration(loop.remindEveryMs)}`,
    Alerting: loop.alerting && { text: loop.alerting.join(", "), style: "red" },
    "Runs on": loop.runsOn?.join(", "),
    Machine: loop.machine?.id,
    Created: moment(loop.createdAt),
  });
  return contents?.rights.length ? [...rows, "", ...contents.rights] : rows;
}

/** `loops show` */
export async function show({ input, connect }: Call<{ loop: string }>): Promise<Answer> {
  const { app } = await connect();
  const { loop } = await app.getLoop({ id: input.loop });
  return { json: loop, text: () => details(app, loop) };
}

/** `loops why` */
export async function why({ input, connect }: Call<{ loop: string }>): Promise<Answer> {
  const explanation = await (await connect()).app.explainLoop({ id: input.loop });
  const { loop, schedule, reasons, recentRuns } = explanation;
  return {
    json: explanation,
    text: () => [
      [{ text: loop.name, style: "bold" }, `: ${schedule}`],
      ...reasons,
      ...recentRuns.length > 0 ? ["", ...runTable(recentRuns)] : [],
    ],
  };
}
