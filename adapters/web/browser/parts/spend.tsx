import { describeAmount, dollars } from "../../../../core/budgets/budget.ts";
import type { OutputOf } from "../../../../core/capabilities.ts";
import { DAY_MS } from "../../../../core/schedules/duration.ts";
import { capitalized, compactNumber, percent } from "../format.ts";
import { BarChart } from "./charts.tsx";
import { When } from "./layout.tsx";
import { Status } from "./status.tsx";

const NEARLY_SPENT = 0.8;
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

export type Usage = OutputOf<"getUsage">;
type Budget = OutputOf<"getBudget">["budgets"][number];

export const tokensIn = (sums: { inputTokens: number; outputTokens: number }) => sums.inputTokens + sums.outputTokens;
export const sumOf = <Row,>(rows: Row[], of: (row: Row) => number) => rows.reduce((sum, row) => sum + of(row), 0);

/** What is spent and reserved of one budget. */
export function Meter({ budget: { unit, limit, per, spent, reserved, remaining, resetsAt } }: { budget: Budget }) {
  const share = remaining === 0 ? 1 : spent / limit;
  const words = `${describeAmount(unit, spent)} of ${describeAmount(unit, limit)} a ${per}`;
  return (
    <div class={`meter ${share >= 1 ? "bad" : share >= NEARLY_SPENT ? "warn" : "accent"}`}>
      <p>
        <span>{words}</span>
        {share >= 1 ? <Status status="failed" label="Used up" /> : <b>{Math.floor(share * 100)}%</b>}
      </p>
      <div
        role="meter"
        aria-label={`${capitalized(per)} budget`}
        aria-valuenow={Math.min(100, share * 100)}
        aria-valuetext={words}
      >
        <i style={{ width: percent(share) }} />
        {reserved > 0 && <i class="reserved" style={{ width: percent(Math.min(reserved, remaining) / limit) }} />}
      </div>
      <small class="muted">
        {reserved > 0 && `${describeAmount(unit, reserved)} reserved by runs under way · `}Resets <When at={resetsAt} />
      </small>
    </div>
  );
}

/** Money by day or, where no run had a price, tokens. */
export function SpendChart({ usage: { usage, total }, days }: { usage: Usage; days: number }) {
  const byDay = Map.groupBy(usage, ({ day }) => day);
  const inMoney = total.costUsd > 0;
  const format = inMoney ? dollars : compactNumber;
  const dates = Array.from({ length: days }, (_, index) => new Date(Date.now() - (days - 1 - index) * DAY_MS));
  const bars = dates.map((date) => {
    const key = date.toISOString().slice(0, 10);
    const value = sumOf(byDay.get(key) ?? [], (row) => inMoney ? row.costUsd : tokensIn(row));
    return { key, value, tone: "busy", label: `${DAY.format(date)}: ${format(value)}` } as const;
  });
  const summary = `${inMoney ? "Spend" : "Tokens"} by day, ${format(sumOf(bars, ({ value }) => value))} in all`;
  return <BarChart bars={bars} summary={summary} format={format} ends={[DAY.format(dates[0]), "Today (UTC)"]} />;
}
