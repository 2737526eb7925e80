import { dollars } from "../../../../core/budgets/budget.ts";
import type { RunStatus } from "../../../../core/runs/run.ts";
import type { RunView } from "../../../../core/runs/view.ts";
import { counted } from "../format.ts";
import { useLive } from "../live.ts";
import { choiceIn, linkWith, runLink } from "../route.ts";
import { api } from "../session.ts";
import { Card, Empty, Loaded, Took, When } from "./layout.tsx";
import { Status } from "./status.tsx";
import { type Column, PageLinks, Table, Tabs } from "./table.tsx";

const PAGE = 25;
const FILTERS: RunStatus[] = [
  "running",
  "queued",
  "succeeded",
  "failed",
  "timed_out",
  "abandoned",
  "skipped",
  "cancelled",
];

function noteOf({ slots = 1, attempt, trigger, usage, error, parentRunId }: RunView): string {
  return [
    slots > 1 && counted(slots, "slot"),
    trigger === "manual" && !parentRunId && "Manual",
    attempt > 1 && `Attempt ${attempt}`,
    usage?.costUsd && dollars(usage.costUsd),
    error,
  ].filter(Boolean).join(" · ");
}

/** The columns of runs. With `nameOf`, each row starts with that name. */
export function runColumns(nameOf?: (run: RunView) => string): Column<RunView>[] {
  const status = (run: RunView) => <Status status={run.awaitsApproval ? "waiting" : run.status} />;
  const link = (run: RunView) => <a class="row-link" href={runLink(run.id)}>{nameOf?.(run) ?? status(run)}</a>;
  return [
    ...nameOf ? [{ title: "Name", cell: link, class: "name" }] : [],
    { title: "Status", cell: nameOf ? status : link },
    { title: "When", cell: (run) => <When at={run.startedAt ?? run.scheduledFor} /> },
    { title: "Took", cell: (run) => <Took of={run} />, class: nameOf ? "number minor" : "number" },
    { title: "Note", cell: (run) => <span title={noteOf(run)}>{noteOf(run)}</span>, class: "grow minor muted" },
  ];
}

/** The history of one loop or of all, by status, in pages. */
export function RunList({ loopId, query }: { loopId?: string; query: URLSearchParams }) {
  const [status, before] = [choiceIn(query, "status", FILTERS), query.get("before") || undefined];
  const live = useLive({ load: () => api.listRuns({ loopId, status, before, limit: PAGE + 1 }) }, [status, before]);
  return (
    <Card>
      <div class="toolbar">
        <Tabs name="status" all="All runs" choices={FILTERS} current={status} />
      </div>
      <Loaded live={live}>
        {({ runs }) => (
          <>
            {runs.length > 0
              ? <Table rows={runs.slice(0, PAGE)} columns={runColumns(loopId ? undefined : (run) => run.loopName)} />
              : <Empty icon="runs" title={status ? `No ${status.replace("_", " ")} runs` : "No runs yet"} />}
            <PageLinks
              back={["Newest", before && linkWith({ before: "" })]}
              next={runs.length > PAGE ? linkWith({ before: runs[PAGE - 1]!.id }) : undefined}
            />
          </>
        )}
      </Loaded>
    </Card>
  );
}
