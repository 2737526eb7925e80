import { decide } from "../decide.ts";
import { isLoopsError, type LoopsError, messageOf } from "../errors.ts";
import type { Loop } from "../loops/loop.ts";
import type { Context } from "../ports.ts";
import { nextVersion, put, remove } from "../records.ts";
import { SET_ASIDE_MS } from "../work/queries_port.ts";
import { Admission } from "./admission.ts";
import { count, COUNTS_ID, openLines } from "./caps.ts";
import { isWaiting, type WorkItem } from "./item.ts";
import { afterRun } from "./outcome.ts";
import { tellOf, type Turn } from "./trouble.ts";
import { progressOf } from "./wake.ts";

/** Bounds one sweep. What is left keeps the scheduler awake for the next. */
const PAGE = 256;

/** Whether an error is the fault of one event or route, and not of the store. */
export function isRefusal(error: unknown): error is LoopsError {
  return isLoopsError(error) && error.httpStatus < 500;
}

/** Counts the taken places afresh, since a damaged item cannot say which were its own. */
async function recountPlaces({ store, counts }: Admission): Promise<void> {
  counts.active = {};
  for (const status of ["admitted", "running"] as const) {
    const items = await store.routes.items({ status }, { limit: counts.open });
    for (const { holds = [] } of items) count(counts, holds, 1);
  }
}

/** Brings items into step with their runs, which gives back the places of those that are over. */
async function followRuns(admission: Admission, loops: readonly Loop[]): Promise<void> {
  const { store, now } = admission;
  const owners = loops.flatMap((loop) =>
    loop.routing && "itemId" in loop.routing ? { loop, itemId: loop.routing.itemId, status: progressOf(loop) } : []
  );
  const items = new Map((await store.get("workItems", owners.map(({ itemId }) => itemId))).map((one) => [one.id, one]));
  if (owners.some(({ itemId, status }) => status === "over" && !items.has(itemId))) await recountPlaces(admission);
  const ended = owners.flatMap(({ loop, status }) => status === "over" && loop.latestRun?.id || []);
  const runs = new Map((await store.get("runs", ended)).map((run) => [run.loopId, run]));
  const turns: Turn[] = [];
  for (const { loop, itemId, status } of owners) {
    const routing = status === "over" ? undefined : { itemId, status };
    admission.changes.push(put("loops", { ...nextVersion(loop), routing }));
    const item = items.get(itemId);
    if (item?.workflowId !== loop.id) continue;
    const run = runs.get(loop.id);
    const wentThrough = run?.status === "succeeded" && !run.flow?.states.includes("b");
    const parts = run && !wentThrough ? await store.workflows.parts(run.id) : [];
    const fields = status === "over" ? afterRun(item, run, parts, now) : { status, holds: item.holds };
    turns.push({ item: admission.update(item, fields), runs: run ? [run, ...parts] : [], runsOn: loop.runsOn });
  }
  await tellOf(admission, turns);
}

/** The deferred items for which there may be room. */
async function headsOfLines({ store, counts }: Admission): Promise<WorkItem[]> {
  const heads: WorkItem[] = [];
  for (const { name, line, room } of openLines(counts)) {
    if (heads.length >= PAGE) break;
    const limit = Math.min(room + 1, PAGE);
    const items = await store.routes.inLine(line.id, limit);
    // Those that are read join again if they must, so the line has to stand only for those behind them.
    if (items.length < limit) delete counts.lines[name];
    else line.limit = items.at(-1)!.line!.limit;
    heads.push(...items);
  }
  return heads;
}

async function dueRetries({ store, counts, now }: Admission): Promise<WorkItem[]> {
  if ((counts.retryAt ?? Infinity) > now) return [];
  const queued = await store.routes.queued(PAGE);
  const due = queued.filter(({ nextAttemptAt = 0 }) => nextAttemptAt <= now);
  counts.retryAt = due.length === PAGE ? now : queued[due.length]?.nextAttemptAt;
  return due;
}

/** The next page of the items whose route was changed or removed. */
async function underReview(admission: Admission, loops: readonly Loop[]): Promise<WorkItem[]> {
  const loop = loops.find(({ routing }) => routing && "review" in routing);
  if (!loop) return [];
  const { review, after } = loop.routing as { review: string; after: string };
  const items = await admission.store.routes.waitingOf(review, after, PAGE);
  admission.changes.push(
    items.length < PAGE
      ? remove("loops", loop)
      : put("loops", { ...nextVersion(loop), routing: { review, after: items.at(-1)!.id } }),
  );
  return items;
}

/** Offers waiting items, oldest first, each under its route as that is now. */
export async function offerWaiting(admission: Admission, waiting: readonly WorkItem[]): Promise<void> {
  const { store, now } = admission;
  const items = [...new Map(waiting.map((item) => [item.id, admission.current(item)])).values()].filter(isWaiting);
  const invocations = await store.get("invocations", items.map(({ invocationId }) => invocationId));
  const requests = new Map(invocations.map((invocation) => [invocation.id, invocation]));
  const names = [...new Set(items.flatMap(({ routeName }) => routeName ?? []))];
  const routes = new Map(await Promise.all(names.map(async (name) => [name, await store.routes.named(name)] as const)));
  const dead: Turn[] = [];
  for (const item of items.sort((a, b) => a.id < b.id ? -1 : 1)) {
    const request = requests.get(item.invocationId);
    const settings = item.routeName ? routes.get(item.routeName)?.settings : request?.settings;
    if (!request || settings?.kind !== request.settings.kind) {
      admission.update(item, {
        status: "cancelled",
        lastReason: `Its ${request ? "route was removed" : "event is lost"}`,
      });
    } else if (request.partial) {
      admission.update(item, { status: "deferred", lastReason: "Waiting for its event to be delivered again" });
    } else if (!admission.isHeld && (item.nextAttemptAt ?? 0) <= now) {
      try {
        await admission.offer(item, await admission.plan({ ...request, settings }));
      } catch (error) {
        if (!isRefusal(error)) throw error;
        const fields = { status: "dead_letter", lastReason: error.message } as const;
        dead.push({ item: admission.update(item, fields), runs: [], runsOn: settings.runsOn });
      }
    }
  }
  await tellOf(admission, dead);
}

/** Does what is due in routes: frees the places of finished runs, and admits what waited for them or for a time. */
export async function sweep(context: Context): Promise<void> {
  await decide({ ...context, requestKey: undefined }, async (store, now) => {
    const admission = await Admission.open(context, store, now);
    const ids = (await store.routes.dueLoopIds(now, PAGE)).filter((id) => id !== COUNTS_ID);
    const loops = await store.get("loops", ids);
    const retries = admission.isHeld ? [] : await dueRetries(admission);
    await followRuns(admission, loops);
    const heads = admission.isHeld ? [] : await headsOfLines(admission);
    await offerWaiting(admission, [...retries, ...heads, ...await underReview(admission, loops)]);
    return { changes: admission.decision(), answer: undefined };
  });
}

/** A sweep for the scheduler, which must go on whatever happens to it. */
export async function sweepFor(context: Context, due: readonly Loop[]): Promise<void> {
  try {
    await sweep(context);
  } catch (error) {
    context.warn(`Cannot admit routed events: ${messageOf(error)}`);
    const untilMs = context.clock.now() + SET_ASIDE_MS;
    await Promise.allSettled(due.map(({ id }) => context.store.work.postpone(id, untilMs)));
  }
}

/** Beside an embedded store with no daemon, whoever asks about items sweeps first. */
export async function catchUp(context: Context): Promise<void> {
  const { host, store, clock } = context;
  if (host && (await store.routes.dueLoopIds(clock.now(), 1)).length > 0 && !host.hasDaemon()) await sweep(context);
}
