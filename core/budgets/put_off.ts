import { accountKey } from "../agents/target.ts";
import type { LoopDraft } from "../loops/draft.ts";
import type { Run } from "../runs/run.ts";
import { exhaustion } from "./budget.ts";
import type { Ledger } from "./ledger.ts";
import { readySince } from "./line.ts";

/** Remembers a loop whose one-off or step will sleep until a budget or hold ends, so that an earlier end can wake it. */
export function notePutOff(draft: LoopDraft, run: Run, until: number, account?: string): void {
  const { loop, now } = draft;
  if (!run.parents && loop.schedule.type !== "once") return;
  const ledger = draft.shared.ledgerFor(draft);
  const current = Object.fromEntries(Object.entries(ledger.putOff ?? {}).filter(([, { until }]) => until > now));
  ledger.putOff = { ...current, [loop.id]: { until: Math.max(until, current[loop.id]?.until ?? 0), account } };
}

/** Brings forward what in a loop sleeps for a budget or hold that no longer stands in its way. */
export function wakePutOff(draft: LoopDraft, ledger: Ledger): void {
  const { loop, now } = draft;
  const isHeld = (account?: string) => account !== undefined && (ledger.holds[account]?.until ?? 0) > now;
  for (const run of draft.openRuns({ parts: true })) {
    if (run.status !== "queued" || run.readyAt! <= now) continue;
    const target = run.job?.target;
    if (run.delayedBy) draft.update(run, { readyAt: Math.min(readySince(run), now) });
    else if (run.onHold && target?.type === "agent" && !isHeld(accountKey(target))) draft.update(run, { readyAt: now });
  }
  const { schedule, status, nextRunAt, lastSlotAt = -Infinity } = loop;
  const slept = ledger.putOff?.[loop.id];
  // One that has been given a new time keeps it.
  const isPutOff = schedule.type === "once" && Date.parse(schedule.at) <= lastSlotAt && nextRunAt !== undefined;
  if (!slept || !isPutOff || status !== "active" || nextRunAt > slept.until) return;
  if (isHeld(slept.account) || exhaustion(loop, "loop", now) || exhaustion(ledger, "tenant", now)) return;
  loop.nextRunAt = Math.min(nextRunAt, Math.max(now, lastSlotAt + 1));
}
