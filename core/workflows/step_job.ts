import { compact } from "../fields.ts";
import { normalizeLabels } from "../loops/labels.ts";
import { type Place, placeOf, type ProcessTarget } from "../loops/target.ts";
import { scrubText } from "../output/scrub.ts";
import { parseDuration } from "../schedules/duration.ts";
import type { Job } from "../work/job.ts";
import { referencesOf } from "./references.ts";
import type { ApprovalTarget, Step } from "./workflow.ts";

/** A step's process, with the step's own settings over it and the run's place beneath it. */
export function placedTarget({ timeoutMs, account }: Step, target: ProcessTarget, outer: Place): ProcessTarget {
  const isRelative = outer.cwd && target.cwd && !target.cwd.startsWith("/");
  return compact({
    ...placeOf(outer),
    ...compact(target),
    timeoutMs: timeoutMs === undefined ? target.timeoutMs : timeoutMs,
    account: account ?? target.account,
    env: (outer.env || target.env) && { ...outer.env, ...target.env },
    cwd: isRelative ? `${outer.cwd}/${target.cwd}` : target.cwd ?? outer.cwd,
  });
}

/** An approval without the secrets in its message, which is only ever shown. */
export function approvalView(target: ApprovalTarget): ApprovalTarget {
  return compact({ ...target, message: target.message && scrubText(target.message) });
}

/** The job of one step in one run. */
export function stepJob(step: Step, outer: Place & { input?: Record<string, string> }, lineage: string): Job {
  const { target, retryDelay, runsOn, timeoutMs } = step;
  if (target.type === "approval") return { target: { ...approvalView(target), ...compact({ timeoutMs }) } };
  const placed = placedTarget(step, target, outer);
  const references = referencesOf(placed);
  const inputs = references.filter(({ stepId }) => stepId === undefined).map(({ key }) => [key, outer.input?.[key]]);
  return compact({
    target: placed,
    goal: step.goal,
    scope: references.length > 0 ? { lineage, input: Object.fromEntries(inputs) } : undefined,
    attempts: step.attempts,
    retryDelayMs: typeof retryDelay === "string" ? parseDuration(retryDelay) : retryDelay,
    runsOn: runsOn === undefined ? undefined : normalizeLabels([runsOn].flat()),
    blockedExitCodes: step.blockedExitCodes,
  });
}
