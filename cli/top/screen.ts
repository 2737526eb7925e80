import type { OutputOf } from "../../core/capabilities.ts";
import type { OverviewRow } from "../../core/overview/overview.ts";
import { type LoopStanding, STANDINGS } from "../../core/overview/standing.ts";
import type { RunStatus } from "../../core/runs/run.ts";
import { roughDuration } from "../../core/schedules/relative.ts";
import type { Line, Span } from "../command.ts";
import { counted, relative, statusSpan } from "../terminal/format.ts";
import { type Column, table } from "../terminal/layout.ts";
import { displayWidth, printable, truncate } from "../terminal/text.ts";

export type Overview = OutputOf<"getOverview">;

/** The lines of a frame that are not loops: the summary, what goes on, a gap and the titles. */
export const HEAD_LINES = 4;

const MARKS: Record<RunStatus, string> = {
  succeeded: "+",
  failed: "x",
  timed_out: "x",
  abandoned: "x",
  skipped: "-",
  cancelled: "/",
  running: ">",
  queued: ".",
};

const STYLES: Record<LoopStanding, Span["style"]> = {
  failing: "red",
  running: "cyan",
  scheduled: "green",
  paused: "yellow",
  ended: "dim",
};

function lastRun({ runs }: OverviewRow): string {
  const run = runs.findLast(({ status }) => status !== "queued");
  return run?.status === "running"
    ? `for ${roughDuration(Math.max(0, Date.now() - Date.parse(run.at)))}`
    : relative(run?.at);
}

const COLUMNS: Column<OverviewRow>[] = [
  { title: "LOOP", cell: ({ name }) => name, flexible: true },
  { title: "STATE", cell: ({ standing, held }) => ({ text: held ? "held" : standing, style: STYLES[standing] }) },
  {
    title: "RUNS",
    cell: ({ runs }) => statusSpan(runs.at(-1)?.status ?? "", runs.map(({ status }) => MARKS[status]).join("")),
  },
  { title: "LAST", cell: lastRun },
  { title: "NEXT", cell: ({ nextRunAt }) => relative(nextRunAt) },
  { title: "NOTE", cell: ({ problem, schedule }) => problem ?? { text: schedule, style: "dim" }, flexible: true },
];

function summary({ counts, workers: { kind, online } }: Overview): Line {
  const starter = kind === "daemon" ? `daemon ${online ? "up" : "down"}` : `${counted(online, "runner")} online`;
  return [
    ...STANDINGS.map((name): Span => ({
      text: `${counts[name]} ${name}  `,
      style: counts[name] > 0 ? STYLES[name] : "dim",
    })),
    { text: starter, style: online > 0 ? "dim" : "red" },
  ];
}

function activity({ running, approvals }: Overview): Line {
  const waiting = approvals.map(({ loopName, stepId }) => `${loopName}/${stepId}`).join(", ");
  const names = running.map(({ loopName }) => loopName).join(", ");
  return [
    { text: waiting && `Awaiting approval: ${waiting}  `, style: "yellow" },
    names ? `Running: ${names}` : { text: "Nothing is running", style: "dim" },
  ];
}

/** The overview as lines. */
export function frame(overview: Overview): Line[] {
  const rows = overview.loops.length > 0 ? table(overview.loops, COLUMNS) : ["No loops to show"];
  return [summary(overview), activity(overview), "", ...rows];
}

/** Cuts a line to the terminal's width, since one that wrapped would push the rest off the screen. */
export function fitted(line: Line, columns: number): Line {
  return [line].flat().map((part) => {
    const span = typeof part === "string" ? { text: part } : part;
    const text = columns > 0 ? truncate(printable(span.text), columns) : "";
    columns -= displayWidth(text);
    return { ...span, text };
  });
}
