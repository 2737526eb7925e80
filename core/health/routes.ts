import { compact, MAX_PAGE } from "../fields.ts";
import { fingerprint } from "../identities.ts";
import type { Loop } from "../loops/loop.ts";
import { scrubText } from "../output/scrub.ts";
import type { Context } from "../ports.ts";
import { hasFailed, isFinal, type WorkItem } from "../routes/item.ts";
import { catchUp } from "../routes/sweep.ts";
import { loopOfRoute } from "../routes/trouble.ts";
import { DAY_MS } from "../schedules/duration.ts";
import type { Expectation, Finding } from "./schemas.ts";
import { taskOf } from "./task.ts";

/** How long a failed item counts. A dead letter counts until someone deals with it. */
const FAILURE_COUNTS_MS = DAY_MS;

type Judge = (loops: Loop[]) => Promise<Expectation[]>;

/** The items that are under way or have failed, by route. */
async function itemsOfNote(context: Context): Promise<Map<string, WorkItem[]>> {
  await catchUp(context);
  const since = context.clock.now() - FAILURE_COUNTS_MS;
  const pages = (["admitted", "running", "failed", "dead_letter"] as const)
    .map((status) => context.store.routes.items({ status }, { limit: MAX_PAGE }));
  const items = (await Promise.all(pages)).flat().filter((item) => item.status !== "failed" || item.updatedAt > since);
  return Map.groupBy(items.sort((a, b) => b.updatedAt - a.updatedAt), ({ routeKey }) => routeKey);
}

function failing(name: string, failed: WorkItem[], ofRun: Expectation | undefined): Finding {
  const { id, routeKey, status, lastReason = status, workflowRunId: runId } = failed[0]!;
  const found = ofRun?.failure?.classification ?? "unknown";
  const classification = found === "unknown" ? "route_functional" : found;
  const cause = ofRun?.findings.find(({ kind }) => kind === "latest-run")?.message ?? scrubText(lastReason);
  const others = failed.length > 1 ? `, the latest of ${failed.length}` : "";
  return compact({
    kind: "latest-run",
    severity: "high",
    // One task for the route, and not one for each event.
    fingerprint: fingerprint("health-scan", "route", routeKey, classification),
    title: `The ${name} is failing (${classification})`,
    message: `Work item ${id} is ${status}${others}: ${cause}`,
    runId,
    classification,
  });
}

async function judgeRoute(context: Context, judge: Judge, routeKey: string, items: WorkItem[]): Promise<Expectation> {
  const { id, name } = loopOfRoute(routeKey, 0);
  const [open, failed] = [items.filter((item) => !isFinal(item)), items.filter(hasFailed)];
  const loopIds = [...open, ...failed.slice(0, 1)].flatMap(({ workflowId }) => workflowId ?? []);
  const judged = await judge(await context.store.get("loops", loopIds));
  const ofFailed = judged.find(({ loop }) => loop.id === failed[0]?.workflowId);
  const underWay = judged.filter((one) => one !== ofFailed).flatMap(({ findings }) => findings)
    .filter(({ kind }) => kind !== "latest-run");
  const own = [...new Map(underWay.map((finding) => [finding.kind, finding])).values()];
  const findings = [...own, ...failed.length > 0 ? [failing(name, failed, ofFailed)] : []]
    .map((finding) => ({ ...finding, loop: { id, name } }));
  const [first] = findings;
  return compact({
    loop: { id, name, status: open.length > 0 ? "active" : "stopped" },
    ok: !first,
    check: {
      id: "route-functional-health",
      status: first ? "fail" : "pass",
      message: first?.message ?? "None of its work items has failed",
    },
    latestRun: ofFailed?.latestRun,
    failure: ofFailed?.failure && { ...ofFailed.failure, classification: findings.at(-1)!.classification! },
    findings,
    recommendedTask: first && taskOf(first),
  });
}

/** Judges each route that has work under way or failed as one loop, in order of id. */
export async function judgeRoutes(
  context: Context,
  judge: Judge,
  { after, limit }: { after: string; limit: number },
): Promise<Expectation[]> {
  const routes = [...await itemsOfNote(context)].filter(([key]) => loopOfRoute(key, 0).id > after)
    .sort(([a], [b]) => a < b ? -1 : 1).slice(0, limit);
  // The loop of a routed run has no schedule, but its run can wait for a worker as an active loop's does.
  const asActive: Judge = (loops) => judge(loops.map((loop) => ({ ...loop, status: "active" })));
  const expectations = [];
  for (const [routeKey, items] of routes) expectations.push(await judgeRoute(context, asActive, routeKey, items));
  return expectations;
}
