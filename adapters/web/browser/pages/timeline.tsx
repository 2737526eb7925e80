import type { TimelineLane } from "../../../../core/overview/timeline.ts";
import { DAY_MS } from "../../../../core/schedules/duration.ts";
import { capitalized, counted, moment, percent } from "../format.ts";
import { useLive } from "../live.ts";
import { Card, Loaded, PageHead } from "../parts/layout.tsx";
import { LoopFilter, NoLoops, selectionIn } from "../parts/loop_filter.tsx";
import { lookOf, StatusMark } from "../parts/status.tsx";
import { Pager, Tabs } from "../parts/table.tsx";
import { choiceIn, loopLink, type Route, runLink } from "../route.ts";
import { api } from "../session.ts";

const PAGE = 25;
const REST_MS = 5000;
const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

/** How far each range reaches to either side of now, and the step between its ticks. */
const RANGES = {
  "10m": [5 * MINUTE_MS, 2 * MINUTE_MS],
  "1h": [30 * MINUTE_MS, 10 * MINUTE_MS],
  "6h": [3 * HOUR_MS, HOUR_MS],
  "24h": [12 * HOUR_MS, 4 * HOUR_MS],
  "7d": [3.5 * DAY_MS, DAY_MS],
} as const;
const RANGE_NAMES = Object.keys(RANGES) as (keyof typeof RANGES)[];
const CLOCK = new Intl.DateTimeFormat(undefined, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
const WEEKDAY = new Intl.DateTimeFormat(undefined, { weekday: "short" });
const LEGEND = {
  good: "Succeeded",
  bad: "Failed",
  busy: "Running",
  warn: "Skipped",
  quiet: "Cancelled",
  coming: "Coming",
};

/** The round local times within a window. */
function ticksIn(start: number, end: number, stepMs: number): number[] {
  const shift = new Date(start).getTimezoneOffset() * MINUTE_MS;
  const first = Math.ceil((start - shift) / stepMs) * stepMs + shift;
  return Array.from({ length: Math.ceil((end - first) / stepMs) }, (_, index) => first + index * stepMs);
}

function Lane({ lane, place }: { lane: TimelineLane; place(instant: string): number }) {
  const { id, name, standing, marks, omittedBefore } = lane;
  const totals = [...Map.groupBy(marks, ({ status }) => status)]
    .map(([status, group]) => `${group.reduce((sum, { count }) => sum + count, 0)} ${status}`);
  return (
    <li>
      <div class="lane-name">
        <StatusMark status={standing} />
        <a class="row-link" href={loopLink(id)} title={name}>{name}</a>
      </div>
      <div class="track" role="img" aria-label={totals.join(", ") || "Nothing in this range"}>
        {omittedBefore && (
          <span class="omitted" style={{ width: percent(place(omittedBefore)) }}>Earlier runs not shown</span>
        )}
        {marks.map(({ status, from, until, count, runId }) => (
          <a
            key={runId ?? from}
            class={`mark ${status === "coming" ? status : lookOf(status).tone}`}
            href={runId && runLink(runId)}
            tabIndex={-1}
            title={`${capitalized(status)} · ${moment(from)}${count > 1 ? ` · ${counted(count, "slot")}` : ""}`}
            style={{ left: percent(place(from)), width: percent(place(until) - Math.max(0, place(from))) }}
          />
        ))}
      </div>
    </li>
  );
}

function Lanes({ lanes, now, range }: { lanes: TimelineLane[]; now: number; range: keyof typeof RANGES }) {
  const [reachMs, stepMs] = RANGES[range];
  const place = (instant: string | number) => (new Date(instant).getTime() - now + reachMs) / (2 * reachMs);
  return (
    <div class="timeline">
      <div class="axis" aria-hidden="true">
        {ticksIn(now - reachMs, now + reachMs, stepMs).map((tick) => (
          <span key={tick} style={{ left: percent(place(tick)) }}>
            {Math.abs(place(tick) - 0.5) > 0.11 && place(tick) < 0.96 && (
              <b>{(stepMs < DAY_MS ? CLOCK : WEEKDAY).format(tick)}</b>
            )}
          </span>
        ))}
        <span class="now">
          <b>Now</b>
        </span>
      </div>
      <ul>{lanes.map((lane) => <Lane key={lane.id} lane={lane} place={place} />)}</ul>
    </div>
  );
}

/** Past runs and coming slots, a lane for each loop. */
export function TimelinePage({ query }: Route) {
  const selection = selectionIn(query, PAGE);
  const range = choiceIn(query, "range", RANGE_NAMES) ?? "6h";
  const [reachMs] = RANGES[range];
  const live = useLive({
    load: async () => ({ ...await api.getTimeline({ ...selection, pastMs: reachMs, aheadMs: reachMs }), range }),
    restMs: () => REST_MS,
  }, [String(query)]);
  return (
    <>
      <PageHead title="Timeline" below="What ran and what is coming, in your time zone">
        <Tabs name="range" choices={RANGE_NAMES} current={range} />
      </PageHead>
      <Card>
        <LoopFilter selection={selection} counts={live.value?.counts} />
        <Loaded live={live}>
          {({ loops, total, generatedAt, range }) => (
            <>
              {loops.length > 0
                ? <Lanes lanes={loops} now={Date.parse(generatedAt)} range={range} />
                : <NoLoops selection={selection} />}
              <Pager {...selection} shown={loops.length} total={total} />
            </>
          )}
        </Loaded>
      </Card>
      <p class="legend">
        {Object.entries(LEGEND).map(([tone, name]) => (
          <span key={tone}>
            <i class={`mark ${tone}`} />
            {name}
          </span>
        ))}
      </p>
    </>
  );
}
