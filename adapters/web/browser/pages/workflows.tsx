import type { WorkflowRunView } from "../../../../core/workflows/view.ts";
import { useLive } from "../live.ts";
import { Card, Empty, Loaded, PageHead, Took, When } from "../parts/layout.tsx";
import { Status } from "../parts/status.tsx";
import { type Column, Pager, Table } from "../parts/table.tsx";
import { offsetIn, type Route, runLink } from "../route.ts";
import { api } from "../session.ts";

const PAGE = 25;

const COLUMNS: Column<WorkflowRunView>[] = [
  {
    title: "Workflow",
    class: "name",
    cell: (run) => <a class="row-link" href={runLink(run.id)}>{run.workflowName}</a>,
  },
  { title: "Status", cell: ({ status }) => <Status status={status} /> },
  { title: "When", cell: (run) => <When at={run.startedAt ?? run.createdAt} /> },
  { title: "Took", class: "number minor", cell: (run) => <Took of={run} /> },
  { title: "Note", class: "grow minor muted", cell: ({ error }) => error },
];

/** The runs of workflows, whether a loop, an event or a person started them. */
export function WorkflowsPage({ query }: Route) {
  const page = { workflowId: query.get("workflow") || undefined, offset: offsetIn(query), limit: PAGE };
  const live = useLive({ load: () => api.listWorkflowRuns(page) }, [String(query)]);
  return (
    <>
      <PageHead title="Workflows" below="Open a run for its graph, its logs and its approvals">
        {page.workflowId && <a class="button" href="#/workflows">Show all workflows</a>}
      </PageHead>
      <Card>
        <Loaded live={live}>
          {({ workflowRuns }) => (
            <>
              {workflowRuns.length > 0
                ? <Table rows={workflowRuns} columns={COLUMNS} />
                : (
                  <Empty icon="workflow" title="No workflow runs" command="loops workflows run NAME">
                    A workflow is a graph of commands, agents and approvals.
                  </Empty>
                )}
              <Pager {...page} shown={workflowRuns.length} />
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}
