import { dollars, grouped } from "../../../../core/budgets/budget.ts";
import { compactNumber } from "../format.ts";
import { SLOW_POLL_MS, useLive } from "../live.ts";
import { Banner, Card, Empty, Facts, Loaded, PageHead, When } from "../parts/layout.tsx";
import { Meter, SpendChart, sumOf, tokensIn, type Usage } from "../parts/spend.tsx";
import { type Column, Pager, Table, Tabs } from "../parts/table.tsx";
import { choiceIn, loopLink, offsetIn, type Route } from "../route.ts";
import { api } from "../session.ts";

const RANGES = ["7d", "30d", "90d"] as const;
const PAGE = 10;

function byLoop({ usage }: Usage) {
  return [...Map.groupBy(usage, ({ loopId }) => loopId)].map(([id, rows]) => ({
    id,
    name: rows[0]!.loopName,
    providers: [...new Set(rows.map(({ provider }) => provider))].join(", "),
    runs: sumOf(rows, ({ runs }) => runs),
    tokens: sumOf(rows, tokensIn),
    costUsd: sumOf(rows, ({ costUsd }) => costUsd),
  })).sort((a, b) => b.costUsd - a.costUsd || b.tokens - a.tokens);
}

async function load(days: number, offset: number) {
  const [usage, standing] = await Promise.all([api.getUsage({ days }), api.getBudget({})]);
  const loops = byLoop(usage);
  const rows = await Promise.all(
    loops.slice(offset, offset + PAGE).map(async (loop) => ({
      ...loop,
      // Spend outlives its loop, and a workflow that is run by hand has none.
      budgets: await api.getBudget({ loopId: loop.id }).then(({ budgets }) => budgets, () => undefined),
    })),
  );
  return { days, usage, standing, rows, total: loops.length };
}

const COLUMNS: Column<Awaited<ReturnType<typeof load>>["rows"][number]>[] = [
  {
    title: "Loop",
    class: "name",
    cell: ({ id, name, budgets }) => budgets ? <a class="row-link" href={loopLink(id)}>{name}</a> : name,
  },
  { title: "Cost", class: "number", cell: ({ costUsd }) => dollars(costUsd) },
  { title: "Tokens", class: "number minor", cell: ({ tokens }) => grouped(tokens) },
  { title: "Runs", class: "number minor", cell: ({ runs }) => grouped(runs) },
  { title: "Provider", class: "minor", cell: ({ providers }) => providers },
  {
    title: "Own budget",
    class: "fill",
    cell: ({ budgets }) =>
      budgets?.length
        ? budgets.map((one) => <Meter key={one.unit + one.per} budget={one} />)
        : <span class="muted">None</span>,
  },
];

const statsOf = ({ total }: Usage) => ({
  Spent: `${total.estimatedRuns > 0 ? "about " : ""}${dollars(total.costUsd)}`,
  "Tokens in": compactNumber(total.inputTokens),
  "Tokens out": compactNumber(total.outputTokens),
  "Paid runs": grouped(total.runs),
});

/** Tokens and money, against the shared budgets and each loop's own. */
export function UsagePage({ query }: Route) {
  const [range, offset] = [choiceIn(query, "range", RANGES) ?? "30d", offsetIn(query)];
  const live = useLive({ load: () => load(parseInt(range), offset), restMs: () => SLOW_POLL_MS }, [range, offset]);
  return (
    <>
      <PageHead title="Usage" below="What agents spend, against their budgets">
        <Tabs name="range" choices={RANGES} current={range} />
      </PageHead>
      <Loaded live={live}>
        {({ days, usage, standing: { budgets, holds }, rows, total }) => (
          <>
            {holds.map(({ account, until }) => (
              <Banner key={account} tone="warn">
                <b>{account} is at its usage limit.</b> Its agents run again <When at={until} />.
              </Banner>
            ))}
            <Facts wide values={statsOf(usage)} />
            <div class="split">
              <Card title="By day">
                {total > 0
                  ? <SpendChart usage={usage} days={days} />
                  : <Empty icon="agent" title={`No agent has run in ${days} days`} />}
              </Card>
              <Card title="Shared budgets">
                {budgets.map((budget) => <Meter key={budget.unit + budget.per} budget={budget} />)}
                {budgets.length === 0 && (
                  <Empty icon="usage" title="No shared budget" command="loops budget set 20usd/day" />
                )}
              </Card>
            </div>
            {total > 0 && (
              <Card title="By loop">
                <Table rows={rows} columns={COLUMNS} />
                <Pager offset={offset} limit={PAGE} shown={rows.length} total={total} />
              </Card>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
