import type { LoopDraft } from "../loops/draft.ts";
import type { Context, Store } from "../ports.ts";
import { isOnline, mayTake } from "../runners/runner.ts";
import { isFailure, type Run } from "../runs/run.ts";
import { type AlertSettings, readAlertSettings } from "./alert.ts";

/** How long a run waits for a runner before that is news, and how long runners get to find a server that is back. */
export const RUNNER_PATIENCE_MS = 60_000;

/** What alert policy needs beyond the loop. A draft whose batch has none raises nothing. */
export interface AlertFacts {
  settings: AlertSettings;
  /** The scheduler is deciding. Slots that a user's own pause or edit writes off are no news to that user. */
  unattended?: boolean;
  /** On a server: whether a runner that may claim from the queue is online. */
  hasRunner?(queue: string): boolean;
}

/** Whether a run could be the start of a trouble. */
function isOmen({ status, reason, job }: Run, onServer: boolean): boolean {
  if (status === "skipped") return reason === "missed" || reason === "budget" || reason === "quota";
  return status === "queued" ? onServer : isFailure(status) || job?.target.type === "approval";
}

function concernsAlerts(draft: LoopDraft, onServer: boolean): boolean {
  const { alert, notify } = draft.loop;
  if (alert) return true;
  return notify ? notify.length > 0 : draft.changedRuns().some((run) => isOmen(run, onServer));
}

/** Reads the facts for a batch, unless all its loops are well and have no targets: those cost no read. */
export async function readAlertFacts(
  { host, clock, reachableSince }: Context,
  store: Store,
  drafts: readonly LoopDraft[],
): Promise<AlertFacts | undefined> {
  const concerned = drafts.filter((draft) => concernsAlerts(draft, !host));
  if (concerned.length === 0) return undefined;
  const settings = await readAlertSettings(store);
  if (host) return { settings, unattended: true };
  const now = clock.now();
  const asksForRunners = (draft: LoopDraft) =>
    (draft.loop.alert?.unclaimed?.checkAt ?? Infinity) <= now ||
    ((draft.loop.notify ?? settings.notify).length > 0 && draft.changedRuns().some((run) => run.reason === "missed"));
  const runners = concerned.some(asksForRunners) ? await store.all("runners") : [];
  const justBack = now < (reachableSince?.() ?? -Infinity) + RUNNER_PATIENCE_MS;
  const online = runners.filter((runner) => isOnline(runner, justBack ? runner.lastSeenAt : now));
  return { settings, unattended: true, hasRunner: (queue) => online.some((runner) => mayTake(runner, queue)) };
}
