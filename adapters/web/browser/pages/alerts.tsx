import type { DeliveryView } from "../../../../core/alerts/deliveries.ts";
import { counted } from "../format.ts";
import { useLive } from "../live.ts";
import { Action } from "../parts/action.tsx";
import { Card, Empty, Loaded, PageHead, When } from "../parts/layout.tsx";
import { Status } from "../parts/status.tsx";
import { type Column, Pager, Table, Tabs } from "../parts/table.tsx";
import { choiceIn, loopLink, offsetIn, type Route, runLink } from "../route.ts";
import { api } from "../session.ts";

const PAGE = 25;
const STATUSES: DeliveryView["status"][] = ["pending", "failed", "delivered"];

function Subject(
  { delivery: { alert: { title, runId, loopId }, target, error, attempts } }: { delivery: DeliveryView },
) {
  return (
    <>
      <a class="row-link" href={runId ? runLink(runId) : loopId && loopLink(loopId)}>{title}</a>
      <small>To {target}</small>
      {error && <small class="problem bad" title={error}>{counted(attempts, "attempt")} · {error}</small>}
    </>
  );
}

const COLUMNS: Column<DeliveryView>[] = [
  { title: "Alert", class: "grow", cell: (delivery) => <Subject delivery={delivery} /> },
  {
    title: "Delivery",
    cell: ({ status, error }) => <Status status={status === "pending" && error ? "retrying" : status} />,
  },
  { title: "Raised", class: "minor", cell: ({ alert }) => <When at={alert.at} /> },
  { title: "Next try", class: "minor", cell: ({ nextAttemptAt }) => <When at={nextAttemptAt} /> },
];

/** Who was told what, and what could not be delivered. */
export function AlertsPage({ query }: Route) {
  const page = { status: choiceIn(query, "status", STATUSES), offset: offsetIn(query), limit: PAGE };
  const live = useLive({ load: () => api.listAlerts(page) }, [String(query)]);
  const retry = async () => `Trying ${counted((await api.retryAlerts({})).retried, "alert")} again`;
  return (
    <>
      <PageHead title="Alerts" below="Who was told what, and what did not arrive">
        {live.value?.deliveries.some(({ status }) => status === "failed") && (
          <Action label="Retry failed" icon="loops" run={retry} />
        )}
      </PageHead>
      <Card>
        <div class="toolbar">
          <Tabs name="status" all="All" choices={STATUSES} current={page.status} />
        </div>
        <Loaded live={live}>
          {({ deliveries }) => (
            <>
              {deliveries.length > 0
                ? <Table rows={deliveries} columns={COLUMNS} />
                : (
                  <Empty icon="bell" title={`No ${page.status ?? ""} alerts`}>
                    A loop with <code>--notify</code> tells you once when it starts failing, and once when it recovers.
                  </Empty>
                )}
              <Pager {...page} shown={deliveries.length} />
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}
