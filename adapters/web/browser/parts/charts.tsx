import type { OverviewRow } from "../../../../core/overview/overview.ts";
import { capitalized, counted, moment, percent, span } from "../format.ts";
import { runLink } from "../route.ts";
import { lookOf, type Tone } from "./status.tsx";

export const STRIP_RUNS = 20;

/** A loop's recent runs, newest at the right. Failures stand tallest, and skips lie flat. */
export function Strip({ runs }: Pick<OverviewRow, "runs">) {
  const counts = [...Map.groupBy(runs, ({ status }) => status)].map(([status, { length }]) => `${length} ${status}`);
  return (
    <div
      class="strip"
      role="img"
      aria-label={runs.length ? `${counted(runs.length, "run")}: ${counts.join(", ")}` : "No runs"}
    >
      {Array.from({ length: STRIP_RUNS - runs.length }, (_, index) => <i key={index} />)}
      {runs.map(({ id, status, reason, at, durationMs }) => (
        <a
          key={id}
          class={lookOf(status).tone}
          href={runLink(id)}
          tabIndex={-1}
          title={`${capitalized(status)} · ${moment(at)} · ${reason ?? span(durationMs)}`}
        />
      ))}
    </div>
  );
}

export interface Bar {
  key: string;
  value: number;
  label: string;
  tone: Tone;
  href?: string;
}

interface ChartProps {
  bars: Bar[];
  /** Says what the chart shows, for those who cannot see it. */
  summary: string;
  format(value: number): string;
  ends: [string, string];
}

/** The least of 1, 2, 4, 6, 8 or 10 times a power of ten that holds `value`. Each has a round half. */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 4, 6, 8, 10].find((step) => step * power >= value)! * power;
}

export function BarChart({ bars, summary, format, ends }: ChartProps) {
  const top = roundUp(Math.max(...bars.map(({ value }) => value)) || 2);
  return (
    <figure class="chart" role="img" aria-label={summary}>
      <div class="scale">{[top, top / 2, 0].map((value) => <span key={value}>{value ? format(value) : 0}</span>)}</div>
      <div class="bars">
        {bars.map(({ key, value, label, tone, href }) => (
          <a key={key} class={tone} href={href} title={label} tabIndex={-1}>
            {(value > 0 || href) && <i style={{ height: percent(value / top) }} />}
          </a>
        ))}
      </div>
      <figcaption>
        <span>{ends[0]}</span>
        <span>{ends[1]}</span>
      </figcaption>
    </figure>
  );
}
