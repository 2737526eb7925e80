import type { OutputOf } from "../../../../core/capabilities.ts";
import { describeBudget } from "../../../../core/budgets/budget.ts";
import { counted } from "../format.ts";
import { SLOW_POLL_MS, useLive } from "../live.ts";
import { runLink } from "../route.ts";
import { api } from "../session.ts";
import { Decision } from "./controls.tsx";
import { Banner, When } from "./layout.tsx";

const LOOKED_AT = 20;
const APPROVALS_SHOWN = 3;

const atLeast = ({ length }: unknown[], noun: string) =>
  `${length === LOOKED_AT ? "At least " : ""}${counted(length, noun)}`;
const restMs = () => SLOW_POLL_MS;

/** Says that alerts, of one loop or of any, are not reaching their targets. */
export function AlertTrouble({ loopId }: { loopId?: string }) {
  const list = async (status: "failed" | "pending") =>
    (await api.listAlerts({ loopId, status, limit: LOOKED_AT })).deliveries.filter(({ error }) => error);
  const { value = [] } = useLive({
    load: async () => (await Promise.all([list("pending"), list("failed")])).flat(),
    restMs,
  });
  if (value.length === 0) return null;
  return (
    <Banner tone="warn" icon="bell" action={<a class="button" href="#/alerts">See alerts</a>}>
      <b>{atLeast(value.slice(0, LOOKED_AT), "alert")} not delivered.</b> {value[0]!.error}
    </Banner>
  );
}

/** Says that routes have given up on events. */
export function RouteTrouble() {
  const items = useLive({ load: () => api.listWorkItems({ status: "dead_letter", limit: LOOKED_AT }), restMs }).value
    ?.workItems;
  if (!items?.length) return null;
  return (
    <Banner tone="warn" icon="routes" action={<a class="button" href="#/routes?status=dead_letter">See events</a>}>
      <b>Routes gave up on {atLeast(items, "event").toLowerCase()}.</b> {items[0]!.lastReason}
    </Banner>
  );
}

/** Says that a shared budget or a provider's limit keeps agents from running. */
export function SpendTrouble() {
  const { budgets = [], holds = [] } = useLive({ load: () => api.getBudget({}), restMs }).value ?? {};
  const [spent, [hold]] = [budgets.find(({ remaining }) => remaining === 0), holds];
  if (!spent && !hold) return null;
  return (
    <Banner tone="warn" icon="usage" action={<a class="button" href="#/usage">See usage</a>}>
      <b>{spent ? `The budget of ${describeBudget(spent)} is used up.` : `${hold!.account} is at its usage limit.`}</b>
      {" "}
      Its agents run again <When at={spent?.resetsAt ?? hold!.until} />.
    </Banner>
  );
}

/** Says that nothing is there to start runs. */
export function NoWorkers({ workers: { kind, online } }: Pick<OutputOf<"getOverview">, "workers">) {
  if (online > 0) return null;
  return (
    <Banner tone="bad">
      <b>{kind === "daemon" ? "The daemon is not running" : "No runner is online"}, so schedules start nothing.</b>{" "}
      Start it with <code>{kind === "daemon" ? "loops daemon start" : "loops runner"}</code>
    </Banner>
  );
}

/** The steps that have waited longest for a person. */
export function Approvals({ approvals }: Pick<OutputOf<"getOverview">, "approvals">) {
  return (
    <>
      {approvals.slice(0, APPROVALS_SHOWN).map((step) => (
        <Banner key={`${step.workflowRunId} ${step.stepId}`} tone="warn" icon="person" action={<Decision {...step} />}>
          <b>
            <a href={runLink(step.workflowRunId)}>{step.loopName}</a> waits for approval.
          </b>{" "}
          {step.message ?? step.stepId}
        </Banner>
      ))}
      {approvals.length > APPROVALS_SHOWN && <a href="#/runs?status=running">More runs wait for approval</a>}
    </>
  );
}
