import assert from "node:assert/strict";
import { Receiver } from "../alerts/support.ts";
import { eventually } from "../support/cli.ts";
import { Machine } from "../support/machine.ts";
import { type Figure, median, medians, pause } from "./measure.ts";

const JOBS = 500;
const ROUNDS = 3;
const SET_UP_MS = 2000;
const SAMPLES = 30;
const target = { type: "command", command: "false", shell: true } as const;

/** From the instant when all are due until the daemon has recorded the last failure. */
async function stormMs(alerting: boolean): Promise<number> {
  await using receiver = new Receiver();
  await using machine = new Machine();
  receiver.answer = receiver.silence;
  await machine.startDaemon();
  const app = await machine.app();
  if (alerting) await app.setAlertDefaults({ notify: [receiver.url()] });
  const dueMs = Date.now() + SET_UP_MS;
  const schedule = { type: "once", at: new Date(dueMs).toISOString() } as const;
  const create = (index: number) => app.createLoop({ name: `job-${index}`, schedule, target });
  await create(0);
  await Promise.all(Array.from({ length: JOBS - 1 }, (_, index) => create(index + 1)));
  assert.ok(Date.now() < dueMs, "the loops were not all created before they were due");
  while ((await app.countLoops({ status: "active" })).count > 0) await pause(500);
  assert.equal((await app.listAlerts({ limit: 1000 })).deliveries.length, alerting ? JOBS : 0);
  const { runs } = await app.listRuns({ status: "failed", limit: JOBS });
  return Math.max(...runs.map((run) => Date.parse(run.updatedAt))) - dueMs;
}

/** From the decision that a run has failed until its receiver has the alert. */
async function delayMs(): Promise<number> {
  await using receiver = new Receiver();
  await using machine = new Machine();
  const arrivals: number[] = [];
  receiver.answer = () => (arrivals.push(Date.now()), new Response("ok"));
  await machine.startDaemon();
  const app = await machine.app();
  for (let index = 0; index < SAMPLES; index++) {
    const schedule = { type: "once", at: new Date().toISOString() } as const;
    await app.createLoop({ name: `job-${index}`, schedule, target, notify: [receiver.url()] });
    await eventually("an alert", () => arrivals[index]);
  }
  return median(receiver.alerts().map(({ at }, index) => arrivals[index]! - Date.parse(at)));
}

/** What alerts cost the jobs that raise them, and how soon they arrive. */
export default async function (): Promise<Figure[]> {
  const ms = await medians(ROUNDS, { alerting: () => stormMs(true), quiet: () => stormMs(false) });
  return [
    {
      name: "500 failures, silent receiver / no alerts",
      value: ms.alerting / ms.quiet,
      unit: "x",
      atMost: 1.5,
      detail: `${ms.alerting} against ${ms.quiet} ms`,
    },
    { name: "failure to webhook, median", value: await delayMs(), unit: " ms", atMost: 100 },
  ];
}
