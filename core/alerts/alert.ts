import * as z from "zod/mini";
import type { Store } from "../ports.ts";
import type { Versioned } from "../records.ts";
import { DAY_MS } from "../schedules/duration.ts";

/** What can be wrong with a loop. A reminder names the first of these that holds. */
export const TROUBLES = ["no_runner", "breaker", "budget", "failing", "missed", "approval"] as const;

/** `succeeded` goes to pings alone. */
export const ALERT_EVENTS = [...TROUBLES, "recovered", "succeeded", "test"] as const;

export type AlertEvent = typeof ALERT_EVENTS[number];

/** An alert as a webhook or a command receives it. */
export const alertSchema = () =>
  z.object({
    /** The same in every try at one delivery. */
    id: z.string(),
    event: z.enum(ALERT_EVENTS),
    reminder: z.boolean(),
    title: z.string(),
    detail: z.string(),
    at: z.string(),
    ...z.partial(z.object({
      /** When the trouble began. */
      since: z.string(),
      loopId: z.string(),
      loopName: z.string(),
      runId: z.string(),
      stepId: z.string(),
      exitCode: z.int(),
      /** The end of the failed run's output. */
      output: z.string(),
    })).shape,
  });

export type Alert = z.output<ReturnType<typeof alertSchema>>;

/** Something to tell about a loop. */
export interface News extends Pick<Alert, "event" | "detail" | "runId" | "stepId" | "exitCode"> {
  since?: number;
  reminder?: boolean;
}

/** What a loop's targets have been told and still holds. A loop that is well has none. */
export interface AlertState {
  /** By event; an approval by the id of its step's run. */
  troubles: Record<string, News>;
  toldAt?: number;
  /** On a server: a run that waits for a runner, and when to look whether any is left. */
  unclaimed?: { runId: string; queue: string; checkAt: number };
  /** The next reminder or look. */
  dueAt?: number;
}

/** A tenant's default targets and reminders, and the secret that signs its webhooks. */
export interface AlertSettings extends Versioned {
  notify: string[];
  remindEveryMs: number;
  secret?: string;
}

const SETTINGS_ID = "tenant";

/** The tenant's settings, at version 0 while none are stored. */
export async function readAlertSettings(store: Store): Promise<AlertSettings> {
  const { record, damagedVersion = 0 } = await store.lookUp("alertSettings", SETTINGS_ID);
  return record ?? { id: SETTINGS_ID, version: damagedVersion, notify: [], remindEveryMs: DAY_MS };
}

/** A signing secret in the form of Standard Webhooks. */
export function newSecret(): string {
  return `whsec_${crypto.getRandomValues(new Uint8Array(32)).toBase64()}`;
}
