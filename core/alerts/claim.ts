import { decide } from "../decide.ts";
import { compact } from "../fields.ts";
import { randomHex } from "../ids.ts";
import type { Context, Store } from "../ports.ts";
import { type Decision, nextVersion, put } from "../records.ts";
import { type Alert, newSecret, readAlertSettings } from "./alert.ts";
import { type Delivery, HTTP_ROUTE, plainText } from "./delivery.ts";
import { type Parcel, SEND_TIMEOUT_MS } from "./parcel.ts";
import { targetOf } from "./target.ts";

/** The most alerts in one message. */
const MAX_DIGEST = 100;

const DUE_PER_CLAIM = 256;
const LEASE_MARGIN_MS = 10_000;
const OUTPUT_LENGTH = 1000;
/** Chunks are found by where they start, so the one that holds the end may start well before it. */
const OUTPUT_LOOK_BACK_BYTES = 1024 * 1024;

/** The routes that a courier serves. */
export type Serves = (route: string) => boolean;

/** A line's first delivery, with those that can go in the same message. A storm then costs a reader one message. */
function together(line: readonly Delivery[]): Delivery[] {
  const head = line[0]!;
  const { kind } = targetOf(head.target);
  if (kind === "webhook" || kind === "command") return [head];
  const end = line.findIndex(({ target, route, alert }) =>
    target !== head.target || route !== head.route || (kind === "ping" && alert.event !== head.alert.event)
  );
  return line.slice(0, end < 0 ? undefined : end);
}

/** Adds the end of a failed run's output. It is read now, so that the decision that raised the alert did not have to. */
async function withOutput(store: Store, alert: Alert): Promise<Alert> {
  const [run] = alert.event === "failing" && alert.runId ? await store.get("runs", [alert.runId]) : [];
  if (!run?.outputEnd || run.agent) return alert;
  const chunks = await store.runs.output(run.id, Math.max(0, run.outputEnd - OUTPUT_LOOK_BACK_BYTES), Infinity);
  const tail = await new Blob(chunks.map(({ bytes }) => bytes as BlobPart)).slice(-4 * OUTPUT_LENGTH).text();
  return compact({ ...alert, output: plainText(plainText(tail).trim().slice(-OUTPUT_LENGTH)) || undefined });
}

/** Leases a line's first message if it is due, and takes the line's other due rows out of sight until their turn. */
async function claimLine(store: Store, due: Delivery[], now: number, changes: Decision): Promise<Parcel | undefined> {
  const line = await store.alerts.line(due[0]!.line, MAX_DIGEST);
  const [head] = line;
  if (!head) return undefined;
  for (const row of due) {
    if (row.id !== head.id) changes.push(put("deliveries", { ...nextVersion(row), dueAt: undefined }));
  }
  if ((head.dueAt ?? now) > now) {
    // Written, so that it cannot be closed meanwhile by one who has not seen the others wait for it.
    return void changes.push(put("deliveries", nextVersion(head)));
  }
  const message = together(line);
  const sending = { token: randomHex(), covers: message.slice(1).map(({ id }) => id) };
  const dueAt = now + SEND_TIMEOUT_MS[head.route === HTTP_ROUTE ? "http" : "process"] + LEASE_MARGIN_MS;
  changes.push(put("deliveries", { ...nextVersion(head), attempts: head.attempts + 1, sending, dueAt }));
  const alerts = message.length > 1 ? message.map(({ alert }) => alert) : [await withOutput(store, head.alert)];
  return { id: head.id, token: sending.token, target: head.target, alerts, ...head.place };
}

async function addSecret(store: Store, parcels: readonly Parcel[], changes: Decision): Promise<void> {
  const signed = parcels.filter(({ target }) => targetOf(target).kind === "webhook");
  if (signed.length === 0) return;
  const settings = await readAlertSettings(store);
  const secret = settings.secret ?? newSecret();
  // Only a person replaces damaged settings, or the loss of their targets would go unnoticed.
  const isFirst = !settings.secret && (await store.lookUp("alertSettings", settings.id)).damagedVersion === undefined;
  if (isFirst) changes.push(put("alertSettings", { ...nextVersion(settings), secret }));
  for (const parcel of signed) parcel.secret = secret;
}

/** When a courier next has something to send. */
export async function nextDueAt(store: Store, serves: Serves): Promise<number> {
  return Math.min(...(await store.alerts.routes()).filter(({ route }) => serves(route)).map(({ dueAt }) => dueAt));
}

/** Leases up to `free` messages that are due. `more` says that another claim may find others. */
export async function claimParcels(
  context: Context,
  serves: Serves,
  free: number,
): Promise<{ parcels: Parcel[]; more: boolean }> {
  const now = context.clock.now();
  const routes = free === 0 ? [] : await context.store.alerts.routes();
  const open = routes.filter(({ route, dueAt }) => dueAt <= now && serves(route)).sort((a, b) => a.dueAt - b.dueAt);
  if (open.length === 0) return { parcels: [], more: false };
  return await decide({ ...context, requestKey: undefined }, async (store, now) => {
    const due = await store.alerts.due(open[0]!.route, now, DUE_PER_CLAIM);
    const changes: Decision = [];
    const parcels: Parcel[] = [];
    for (const rows of Map.groupBy(due, ({ line }) => line).values()) {
      const parcel = parcels.length < free ? await claimLine(store, rows, now, changes) : undefined;
      if (parcel) parcels.push(parcel);
    }
    await addSecret(store, parcels, changes);
    return { changes, answer: { parcels, more: open.length > 1 || due.length === DUE_PER_CLAIM } };
  });
}
