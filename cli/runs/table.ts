import type { RunView } from "../../core/runs/view.ts";
import { roughDuration } from "../../core/schedules/relative.ts";
import { describeUsage } from "../budgets/format.ts";
import type { Line } from "../command.ts";
import { counted, relative, shortId, statusSpan } from "../terminal/format.ts";
import { table } from "../terminal/layout.ts";

/** What there is to say about a run beyond its status. */
function runDetail(run: RunView): string {
  const { trigger, attempt, reason = run.failureClass, slots = 1, error, warnings = [], worktree } = run;
  const facts = [trigger === "manual" && "manual", attempt > 1 && `attempt ${attempt}`, reason];
  const words = [
    error,
    ...warnings.map((warning) => `warning: ${warning}`),
    worktree?.kept && `kept ${worktree.branch}`,
  ];
  return [
    [...facts, slots > 1 && counted(slots, "slot")].filter(Boolean).join(", "),
    words.filter(Boolean).join("; "),
  ].filter(Boolean).join(": ");
}

/** Runs as a table. */
export function runTable(runs: RunView[]): Line[] {
  return table(runs, [
    { title: "ID", cell: ({ id }) => ({ text: shortId(id), style: "dim" }) },
    { title: "LOOP", cell: ({ loopName }) => loopName, flexible: true },
    { title: "STATUS", cell: ({ status }) => statusSpan(status) },
    { title: "WHEN", cell: (run) => relative(run.startedAt ?? run.readyAt ?? run.scheduledFor) },
    { title: "TOOK", cell: ({ durationMs }) => durationMs === undefined ? "-" : roughDuration(durationMs) },
    ...runs.some(describeUsage) ? [{ title: "USED", cell: (run: RunView) => describeUsage(run) || "-" }] : [],
    { title: "DETAIL", cell: runDetail, flexible: true },
  ]);
}
