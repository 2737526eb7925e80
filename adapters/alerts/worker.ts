import { Courier, type Send } from "../../core/alerts/courier.ts";
import { SEND_TIMEOUT_MS } from "../../core/alerts/parcel.ts";
import { targetOf } from "../../core/alerts/target.ts";
import type { LoopsApplication } from "../../core/application.ts";
import { systemClock } from "../process/clock.ts";
import type { JobEnvironment } from "../worker/environment.ts";

/** Shorter than the idle limit of common proxies. */
const WAIT_MS = 25_000;

/** How long a daemon or runner that is stopping goes on sending. */
export const STOP_PATIENCE_MS = 2000;

/** A worker that ends for want of work lets each try run its course, since no other may follow it. */
export const IDLE_PATIENCE_MS = SEND_TIMEOUT_MS.process + 1000;

/** What a courier beside a worker needs. */
export interface WorkerCourierOptions {
  app: Pick<LoopsApplication, "exchangeAlerts" | "awaitAlerts">;
  environment: JobEnvironment;
  /** A runner's share of the queues. */
  reach?: { scope?: "fleet" | "bound"; labels?: string[] };
  warn(message: string): void;
}

function workerSender(environment: JobEnvironment): Send {
  return async (parcel, signal) => {
    const target = targetOf(parcel.target);
    if ("url" in target) return (await import("./alerts_http.bundle.ts")).httpSender({})(parcel, signal);
    return (await import("./spawn.ts")).spawnFor(target, parcel, environment, signal);
  };
}

/** Starts to send the alerts that come due for this worker, until the courier is told to finish. */
export function startCourier({ app, environment, reach, warn }: WorkerCourierOptions): Courier {
  const courier = new Courier({
    clock: systemClock,
    exchange: (reports, free) => app.exchangeAlerts({ ...reach, reports, free }),
    send: workerSender(environment),
    warn,
  });
  void courier.listen(async (signal) => (await app.awaitAlerts({ ...reach, waitMs: WAIT_MS }, { signal })).ready);
  return courier;
}
