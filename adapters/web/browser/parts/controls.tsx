import { runLink } from "../route.ts";
import { api } from "../session.ts";
import { Action } from "./action.tsx";

type LoopLike = { id: string; name: string; status: string; held?: boolean };

/** With no daemon to take a queued run, `loops ui` runs it itself, as `loops run-now` would. */
async function start({ id, name }: LoopLike) {
  const { workers } = await api.getOverview({ limit: 1, runs: 1 });
  const mode = workers.kind === "daemon" && workers.online === 0 ? "execute" : "schedule";
  const { run } = await api.runNow({ id, mode, wait: false });
  return { text: `${mode === "execute" ? "Started" : "Queued"} a run of ${name}`, link: runLink(run.id) };
}

/** Run now, and pause or resume. In a row they show only their icons. */
export function LoopControls({ loop, inRow }: { loop: LoopLike; inRow?: boolean }) {
  const { id, name } = loop;
  const shared = inRow ? { subject: name, look: "bare" } as const : {};
  const toggle = loop.status === "active"
    ? { label: "Pause", icon: "pause", run: () => api.pauseLoop({ id }).then(() => `Paused ${name}`) } as const
    : { label: "Resume", icon: "resume", run: () => api.resumeLoop({ id }).then(() => `Resumed ${name}`) } as const;
  return (
    <>
      <Action {...toggle} {...shared} />
      <Action label="Run now" icon="play" look="primary" run={() => start(loop)} {...shared} />
    </>
  );
}

/** Cancels a run, or every unfinished run of a loop. */
export function Cancel({ id, what, label = "Cancel run" }: { id: string; what: string; label?: string }) {
  return (
    <Action
      label={label}
      icon="stop"
      look="danger"
      ask={{ title: `Cancel ${what}?`, detail: "Its processes are stopped, and it is not retried." }}
      run={(reason) => api.cancelRuns({ id, reason }).then(() => `Cancelled ${what}`)}
    />
  );
}

export function Decision(
  { workflowRunId: id, stepId, message }: { workflowRunId: string; stepId: string; message?: string },
) {
  const decide = (decision: "approve" | "reject", done: string) => (reason?: string) =>
    api.decideApproval({ id, stepId, decision, reason }).then(() => `${done} ${stepId}`);
  const ask = (verb: string) => ({ title: `${verb} the step “${stepId}”?`, detail: message });
  return (
    <>
      <Action label="Reject" look="danger" ask={ask("Reject")} run={decide("reject", "Rejected")} />
      <Action label="Approve" look="primary" ask={ask("Approve")} run={decide("approve", "Approved")} />
    </>
  );
}
