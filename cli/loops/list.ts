import type { LoopsApplication } from "../../core/application.ts";
import type { InputOf } from "../../core/capabilities.ts";
import { MAX_PAGE } from "../../core/fields.ts";
import { LOOP_STATUSES } from "../../core/loops/loop.ts";
import { allLoops } from "../../core/loops/pages.ts";
import type { LoopView } from "../../core/loops/view.ts";
import { formatDuration } from "../../core/schedules/duration.ts";
import type { Schedule } from "../../core/schedules/schedule.ts";
import type { Answer, Call } from "../command.ts";
import { localTime, relative, shortId, statusSpan } from "../terminal/format.ts";
import { type Column, table } from "../terminal/layout.ts";
import { atMostOne, commaList, oneOf, option, wholeNumber } from "../values.ts";
import { nextRunOf, standingOf } from "./summary.ts";

const TABLE_ROWS = 100;

type Input = { status?: string; label?: string[]; archived?: boolean; all?: boolean; limit?: string };

/** A schedule in a few characters, for a table. */
export function briefly(schedule: Schedule): string {
  switch (schedule.type) {
    case "once":
      return `at ${localTime(schedule.at)}`;
    case "interval":
      return `every ${formatDuration(schedule.everyMs)}${schedule.anchor === "fixed_delay" ? " (delay)" : ""}`;
    case "cron":
      return `${schedule.expression} (${schedule.timezone})`;
    case "boot":
      return "@reboot";
    case "dynamic":
      return `dynamic, ${formatDuration(schedule.minIntervalMs)}`;
  }
}

const COLUMNS: Column<LoopView>[] = [
  { title: "ID", cell: ({ id }) => ({ text: shortId(id), style: "dim" }) },
  { title: "NAME", cell: ({ name }) => name, flexible: true },
  { title: "STATUS", cell: (loop) => statusSpan(standingOf(loop)) },
  { title: "SCHEDULE", cell: ({ schedule }) => briefly(schedule), flexible: true },
  { title: "NEXT", cell: (loop) => relative(nextRunOf(loop)) },
  {
    title: "LAST RUN",
    cell: ({ latestRunStatus: status, lastRunAt }) =>
      status ? statusSpan(status, `${status} ${relative(lastRunAt)}`) : "-",
    flexible: true,
  },
];

const RUNS_COLUMN: Column<LoopView> = {
  title: "RUNS",
  cell: ({ target, goal }) => `${target.type === "agent" ? target.provider : target.type}${goal ? ", to a goal" : ""}`,
};

/** Where every loop is a plain command, saying so would only take room. */
function columnsFor(loops: LoopView[]): Column<LoopView>[] {
  const isMixed = loops.some(({ target, goal }) => goal || target.type !== "command");
  return isMixed ? COLUMNS.toSpliced(2, 0, RUNS_COLUMN) : COLUMNS;
}

const compare = (a = "", b = "") => Number(a > b) - Number(a < b);
const bySchedule = (a: LoopView, b: LoopView) => compare(a.status, b.status) || compare(a.nextRunAt, b.nextRunAt);
const newestArchivedFirst = (a: LoopView, b: LoopView) => compare(b.archivedAt, a.archivedAt);

async function firstLoops(app: LoopsApplication, filter: InputOf<"countLoops">, limit: number): Promise<LoopView[]> {
  if (limit <= MAX_PAGE) return (await app.listLoops({ ...filter, limit })).loops;
  // Pages come in order of id, which the stable sort keeps among equals.
  return (await allLoops(app, filter)).sort(filter.archived ? newestArchivedFirst : bySchedule).slice(0, limit);
}

/** `loops list` */
export async function list({ input, json, connect }: Call<Input>): Promise<Answer> {
  atMostOne(input, "archived", "all");
  const limit = option(input, "limit", wholeNumber(1));
  const filter = {
    status: option(input, "status", oneOf(LOOP_STATUSES)),
    labels: commaList(input.label),
    archived: input.archived,
    includeArchived: input.all,
  };
  const { app } = await connect();
  const loops = await firstLoops(app, filter, limit ?? (json ? Infinity : TABLE_ROWS));
  return {
    json: loops,
    async text() {
      if (loops.length === 0) {
        const filtered = filter.status || filter.labels || filter.archived;
        return [filtered ? "No loops match." : 'No loops yet. See "loops create command --help".'];
      }
      const total = !limit && loops.length === TABLE_ROWS ? (await app.countLoops(filter)).count : 0;
      const footer = total > TABLE_ROWS ? [`${total - TABLE_ROWS} more; show them with --limit ${total}`] : [];
      return [...table(loops, columnsFor(loops)), ...footer];
    },
  };
}
