import type { OutputOf } from "../../../../core/capabilities.ts";
import type { OverviewRow } from "../../../../core/overview/overview.ts";
import { capitalized, counted } from "../format.ts";
import { useLive } from "../live.ts";
import { Strip, STRIP_RUNS } from "../parts/charts.tsx";
import { LoopControls } from "../parts/controls.tsx";
import { Icon } from "../parts/icon.tsx";
import { Card, Loaded, PageHead, Took, When } from "../parts/layout.tsx";
import { LoopFilter, NoLoops, selectionIn } from "../parts/loop_filter.tsx";
import { Status, StatusMark } from "../parts/status.tsx";
import { type Column, Pager, Table } from "../parts/table.tsx";
import { AlertTrouble, Approvals, NoWorkers, RouteTrouble, SpendTrouble } from "../parts/trouble.tsx";
import { linkWith, loopLink, type Route, runLink } from "../route.ts";
import { api } from "../session.ts";

const PAGE = 50;
const RUNNING_SHOWN = 3;
const LABELS_SHOWN = 3;

function Name({ loop }: { loop: OverviewRow }) {
  const { id, name, kind, labels, schedule, problem, failuresInRow, breakerOpenUntil, standing } = loop;
  const streak = standing === "failing" && failuresInRow > 1 && `${failuresInRow} in a row`;
  const trouble = [breakerOpenUntil && "Breaker open", streak, problem].filter(Boolean).join(" · ");
  return (
    <>
      <div class="loop-name">
        <a class="row-link" href={loopLink(id)} title={name}>{name}</a>
        {labels.slice(0, LABELS_SHOWN).map((label) => (
          <a key={label} class="label" tabIndex={-1} href={linkWith({ search: label, offset: 0 })}>{label}</a>
        ))}
      </div>
      <small>
        <span role="img" aria-label={kind} title={capitalized(kind)}>
          <Icon name={kind} />
        </span>
        {capitalized(schedule.charAt(0)) + schedule.slice(1)}
      </small>
      {trouble && (
        <small class={standing === "failing" ? "problem bad" : "problem warn"} title={trouble}>{trouble}</small>
      )}
    </>
  );
}

const COLUMNS: Column<OverviewRow>[] = [
  { title: "Loop", class: "grow", cell: (loop) => <Name loop={loop} /> },
  {
    title: "State",
    class: "state",
    cell: ({ standing, status, held }) => <Status status={held ? "held" : standing === "ended" ? status : standing} />,
  },
  { title: "Recent runs", class: "recent", cell: ({ runs }) => <Strip runs={runs} /> },
  {
    title: "Last",
    class: "time minor",
    cell: ({ runs }) => <When at={runs.findLast(({ status }) => status !== "queued")?.at} />,
  },
  { title: "Next", class: "time next", cell: ({ nextRunAt }) => <When at={nextRunAt} /> },
  { title: "Actions", class: "controls", cell: (loop) => <LoopControls loop={loop} inRow /> },
];

function RunningNow({ running }: Pick<OutputOf<"getOverview">, "running">) {
  return (
    <>
      {running.slice(-RUNNING_SHOWN).map((run) => (
        <a key={run.id} class="chip" href={runLink(run.id)}>
          <StatusMark status="running" />
          <b>{run.loopName}</b>
          <span class="muted">
            <Took of={run} />
          </span>
        </a>
      ))}
      {running.length > RUNNING_SHOWN && <a class="chip" href="#/runs?status=running">More</a>}
    </>
  );
}

function summaryOf({ counts, workers: { kind, online } }: OutputOf<"getOverview">): string {
  const starter = kind === "daemon"
    ? `Daemon ${online ? "running" : "stopped"}`
    : `${counted(online, "runner")} online`;
  return `${counts.failing ? `${counted(counts.failing, "loop")} failing` : "Nothing failing"} · ${starter}`;
}

/** Every loop, failing ones first, under whatever needs a person. */
export function OverviewPage({ query }: Route) {
  const selection = selectionIn(query, PAGE);
  const live = useLive({ load: () => api.getOverview({ ...selection, runs: STRIP_RUNS }) }, [String(query)]);
  const overview = live.value;
  return (
    <>
      <PageHead
        title="Overview"
        below={!overview ? "\u00a0" : selection.search ? `Loops that match “${selection.search}”` : summaryOf(overview)}
      >
        {overview && <RunningNow running={overview.running} />}
      </PageHead>
      <div class="notices">
        {overview && <NoWorkers workers={overview.workers} />}
        {overview && <Approvals approvals={overview.approvals} />}
        <SpendTrouble />
        <AlertTrouble />
        <RouteTrouble />
      </div>
      <Card>
        <LoopFilter selection={selection} counts={overview?.counts} />
        <Loaded live={live}>
          {({ loops, total }) => (
            <div class="loops">
              {loops.length > 0 ? <Table rows={loops} columns={COLUMNS} /> : <NoLoops selection={selection} />}
              <Pager {...selection} shown={loops.length} total={total} />
            </div>
          )}
        </Loaded>
      </Card>
    </>
  );
}
