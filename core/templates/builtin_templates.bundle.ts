import boundedAgent from "./builtin/bounded-agent-worker-verifier.json" with { type: "text" };
import deterministicCheckCreateTask from "./builtin/deterministic-check-create-task.json" with { type: "text" };
import event from "./builtin/event-worker-verifier.json" with { type: "text" };
import incidentResponse from "./builtin/incident-response.json" with { type: "text" };
import knowledgeRefresh from "./builtin/knowledge-refresh.json" with { type: "text" };
import prReview from "./builtin/pr-review.json" with { type: "text" };
import reportOnly from "./builtin/report-only.json" with { type: "text" };
import routingRemediation from "./builtin/routing-remediation.json" with { type: "text" };
import scheduledAudit from "./builtin/scheduled-audit.json" with { type: "text" };
import taskLifecycle from "./builtin/task-lifecycle.json" with { type: "text" };
import todosTask from "./builtin/todos-task-worker-verifier.json" with { type: "text" };

/** The text of each built-in template, in the order of `templates list`. */
export const FILES: string[] = [
  todosTask,
  event,
  boundedAgent,
  taskLifecycle,
  prReview,
  scheduledAudit,
  knowledgeRefresh,
  reportOnly,
  incidentResponse,
  deterministicCheckCreateTask,
  routingRemediation,
];
