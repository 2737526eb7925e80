import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { integer, list, MAX_WAIT_MS } from "../fields.ts";
import type { Context } from "../ports.ts";
import { waitUntil } from "../wait.ts";
import { claimantOf, workerSchema, type WorkerState } from "../work/protocol.ts";
import { reaches } from "../work/queue.ts";
import { claimParcels, nextDueAt, type Serves } from "./claim.ts";
import { HTTP_ROUTE } from "./delivery.ts";
import { COURIER_CAPACITY, parcelSchema, sentSchema } from "./parcel.ts";
import { reportSent } from "./report.ts";

const reachFields = () => z.pick(workerSchema(), { scope: true, labels: true }).shape;

/** Beside an embedded store one machine sends everything. A runner never sees a URL, nor another runner's command. */
function routesOf({ host, actor }: Context, reach: Pick<WorkerState, "scope" | "labels">): Serves {
  if (host) return () => true;
  const claimant = claimantOf(actor, { ...reach, id: "", name: "", free: { command: 0, agent: 0 }, holding: [] });
  return (route) => route !== HTTP_ROUTE && reaches(claimant, route);
}

export const exchangeAlerts = capability({
  summary: "Report on the alerts that a worker has tried to send, and claim those that are due. Safe to repeat",
  access: "runner",
  route: "POST /v1/alerts/exchange",
  input: () =>
    z.strictObject({
      ...reachFields(),
      free: integer(0, COURIER_CAPACITY),
      reports: z._default(list(sentSchema(), COURIER_CAPACITY), []),
    }),
  output: () => z.object({ parcels: z.array(parcelSchema()), more: z.boolean() }),
  async handler(context, { free, reports, ...reach }) {
    const serves = routesOf(context, reach);
    await reportSent(context, serves, reports);
    return claimParcels(context, serves, free);
  },
});

export const awaitAlerts = capability({
  summary: "Wait until an alert is due for this worker to send; claims nothing",
  access: "runner",
  route: "POST /v1/alerts/await",
  input: () => z.strictObject({ ...reachFields(), waitMs: integer(0, MAX_WAIT_MS) }),
  output: () => z.object({ ready: z.boolean() }),
  async handler(context, { waitMs, ...reach }) {
    const serves = routesOf(context, reach);
    return { ready: await waitUntil(context, { topics: ["alerts"], waitMs }, () => nextDueAt(context.store, serves)) };
  },
});
