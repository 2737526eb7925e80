import { ITEM_STATUSES } from "../../../../core/routes/item.ts";
import type { WorkItemView } from "../../../../core/routes/view.ts";
import { useLive } from "../live.ts";
import { Card, Empty, Loaded, PageHead, When } from "../parts/layout.tsx";
import { Status } from "../parts/status.tsx";
import { type Column, Pager, Table, Tabs } from "../parts/table.tsx";
import { choiceIn, offsetIn, type Route, runLink } from "../route.ts";
import { api } from "../session.ts";

const PAGE = 25;

const COLUMNS: Column<WorkItemView>[] = [
  {
    title: "Event",
    class: "grow",
    cell: ({ subjectRef, workflowRunId, lastReason }) => (
      <>
        <a class="row-link" href={workflowRunId && runLink(workflowRunId)}>{subjectRef}</a>
        {lastReason && <small title={lastReason}>{lastReason}</small>}
      </>
    ),
  },
  { title: "Route", class: "name minor", cell: ({ routeName, routeKey }) => routeName ?? routeKey },
  { title: "Status", cell: ({ status }) => <Status status={status} /> },
  { title: "Attempts", class: "number minor", cell: ({ attempts }) => attempts },
  { title: "Changed", class: "minor", cell: ({ updatedAt }) => <When at={updatedAt} /> },
];

/** What became of the events that routes took in. */
export function RoutesPage({ query }: Route) {
  const page = { status: choiceIn(query, "status", ITEM_STATUSES), offset: offsetIn(query), limit: PAGE };
  const live = useLive({ load: () => api.listWorkItems(page) }, [String(query)]);
  return (
    <>
      <PageHead title="Routes" below="Each event that arrived, and the run that it became" />
      <Card>
        <div class="toolbar">
          <Tabs name="status" all="All" choices={ITEM_STATUSES} current={page.status} />
        </div>
        <Loaded live={live}>
          {({ workItems }) => (
            <>
              {workItems.length > 0
                ? <Table rows={workItems} columns={COLUMNS} />
                : (
                  <Empty icon="routes" title="No events">
                    A route turns a webhook or a task into a workflow's run.
                  </Empty>
                )}
              <Pager {...page} shown={workItems.length} />
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}
