import { wakeAt } from "../../core/loops/loop.ts";
import { standingOf, STANDINGS } from "../../core/overview/standing.ts";
import type { Topic } from "../../core/ports.ts";
import type { Records, Table } from "../../core/records.ts";
import { isWaiting, uniqueKey } from "../../core/routes/item.ts";
import { isOpen, isUntimed } from "../../core/runs/run.ts";
import { DAY_MS } from "../../core/schedules/duration.ts";
import type { Column, SqlValue } from "./driver.ts";

/** A column that copies something out of the record, for indexes and constraints. */
export interface KeyColumn<R> extends Column {
  /** Never changes, so updates leave it and its indexes alone. */
  fixed?: boolean;
  of(record: R): SqlValue | undefined;
}

/** How one kind of record is stored: whole, as JSON in `body`, beside `id`, `version` and its key columns. */
export interface TableMapping<R> {
  name: string;
  keys: KeyColumn<R>[];
  /** Whom a write wakes. Without a record, it was a delete. */
  wakes?(record?: R): Topic[];
}

/** Money is stored in whole millionths of a dollar, so that its sums are exact. */
export const MICROS_PER_USD = 1e6;

/** Moves the `ready_at` of untimed runs below zero, where they keep their order and every clock has passed them. */
const UNTIMED_SHIFT_MS = 2 ** 50;

/** A set of strings as one text, in which `holds` finds a member. */
export function setText(members: readonly string[]): string {
  return members.map((member) => `,${encodeURIComponent(member)},`).join("");
}

/** The condition that the set in `column` has the member whose `setText` is in `param`. */
export function holds(column: string, param: string): string {
  return `replace(${column}, ${param}, '') <> ${column}`;
}

/** Every table of records, parents first. Rows are locked and written in this order. */
export const TABLES: { [T in Table]: TableMapping<Records[T]> } = {
  loops: {
    name: "loops",
    keys: [
      { name: "name", type: "text", of: (loop) => loop.name },
      // Unarchived loops share one scope, so the unique key on both columns binds only them.
      {
        name: "name_scope",
        type: "text",
        of: (loop) => loop.archivedAt === undefined && !loop.internal ? "" : loop.id,
      },
      { name: "status", type: "text", of: (loop) => loop.status },
      { name: "labels", type: "text", of: (loop) => setText(loop.labels) },
      // Zero for "none", because the databases sort NULL at opposite ends. Internal loops come before both.
      { name: "archived_at", type: "integer", of: (loop) => loop.internal ? -1 : loop.archivedAt ?? 0 },
      { name: "next_run_at", type: "integer", of: (loop) => loop.nextRunAt ?? 0 },
      { name: "wake_at", type: "integer", of: wakeAt },
      { name: "standing", type: "integer", of: (loop) => STANDINGS.indexOf(standingOf(loop)) },
    ],
    wakes: (loop) => !loop ? ["queue", "runs"] : wakeAt(loop) === undefined ? [] : ["loops"],
  },
  runs: {
    name: "runs",
    keys: [
      { name: "loop_id", type: "text", fixed: true, of: (run) => run.loopId },
      {
        name: "slot_at",
        type: "integer",
        fixed: true,
        of: (run) => run.trigger === "schedule" && !run.parents ? run.scheduledFor : null,
      },
      { name: "attempt", type: "integer", fixed: true, of: (run) => run.attempt },
      { name: "status", type: "text", of: (run) => run.status },
      { name: "queue", type: "text", of: (run) => run.queue },
      {
        name: "ready_at",
        type: "integer",
        of: (run) => run.waits ? null : isUntimed(run) ? run.readyAt! - UNTIMED_SHIFT_MS : run.readyAt,
      },
      { name: "waits", type: "text", of: (run) => run.waits },
      // Empty for a run with a deadline and no worker, so that one index finds every lease.
      {
        name: "worker_id",
        type: "text",
        of: (run) => isOpen(run) ? run.workerId ?? (run.leaseExpiresAt ? "" : null) : null,
      },
      { name: "must_stop", type: "integer", of: (run) => run.stopCause === undefined ? 0 : 1 },
      { name: "lease_expires_at", type: "integer", of: (run) => run.leaseExpiresAt },
      { name: "started_at", type: "integer", of: (run) => run.startedAt },
      { name: "claimed", type: "integer", of: (run) => run.claimToken === undefined ? 0 : 1 },
      { name: "depth", type: "integer", fixed: true, of: (run) => run.parents?.length ?? 0 },
      { name: "parent_id", type: "text", fixed: true, of: (run) => run.parents?.at(-1) },
      { name: "part_key", type: "text", fixed: true, of: (run) => run.part?.key },
      { name: "workflow_id", type: "text", of: (run) => run.workflow?.id },
      { name: "idempotency_key", type: "text", fixed: true, of: (run) => run.workflow?.idempotencyKey },
      { name: "goal_status", type: "text", of: (run) => run.goal?.status },
    ],
    wakes: (run) => {
      const claimable = run?.status === "queued" && !run.waits;
      const takenAway = run?.stopCause !== undefined || run?.status === "abandoned" || run?.status === "cancelled";
      return claimable || takenAway ? ["queue", "runs"] : ["runs"];
    },
  },
  workflows: {
    name: "workflows",
    keys: [
      { name: "name", type: "text", fixed: true, of: ({ definition }) => definition.name },
      { name: "name_scope", type: "text", of: ({ status, id }) => status === "active" ? "" : id },
      { name: "status", type: "text", of: ({ status }) => status },
    ],
  },
  workflowEvents: {
    name: "workflow_events",
    keys: [{ name: "run_id", type: "text", fixed: true, of: (event) => event.workflowRunId }],
  },
  templates: { name: "templates", keys: [{ name: "name", type: "text", of: ({ definition }) => definition.name }] },
  ledgers: { name: "ledgers", keys: [] },
  charges: {
    name: "charges",
    keys: [
      { name: "day", type: "integer", of: (charge) => Math.floor(charge.createdAt / DAY_MS) },
      { name: "loop_id", type: "text", of: (charge) => charge.loopId },
      { name: "loop_name", type: "text", of: (charge) => charge.loopName },
      { name: "provider", type: "text", of: (charge) => charge.provider },
      { name: "input_tokens", type: "integer", of: (charge) => charge.inputTokens },
      { name: "output_tokens", type: "integer", of: (charge) => charge.outputTokens },
      { name: "cost_micros", type: "integer", of: (charge) => Math.round(charge.costUsd * MICROS_PER_USD) },
      { name: "estimated", type: "integer", of: (charge) => Number(charge.estimated) },
    ],
  },
  lateResults: { name: "late_results", keys: [] },
  receipts: {
    name: "receipts",
    keys: [
      { name: "loop_id", type: "text", of: ({ receipt }) => receipt.loop_id },
      { name: "repo", type: "text", of: ({ receipt }) => receipt.repo },
      { name: "status", type: "text", of: ({ receipt }) => receipt.status },
      { name: "task_ids", type: "text", of: ({ receipt }) => setText(receipt.task_ids) },
      { name: "knowledge_ids", type: "text", of: ({ receipt }) => setText(receipt.knowledge_ids) },
      { name: "created_at", type: "integer", fixed: true, of: ({ receipt }) => Date.parse(receipt.created_at) },
    ],
  },
  routes: {
    name: "routes",
    keys: [
      { name: "name", type: "text", of: (route) => route.name },
      { name: "signed", type: "integer", of: (route) => Number(route.secret !== undefined && !route.archivedName) },
    ],
  },
  invocations: { name: "invocations", keys: [] },
  workItems: {
    name: "work_items",
    keys: [
      { name: "unique_key", type: "text", fixed: true, of: uniqueKey },
      { name: "route_key", type: "text", fixed: true, of: (item) => item.routeKey },
      { name: "status", type: "text", of: (item) => item.status },
      { name: "line_id", type: "text", of: (item) => item.line?.id },
      { name: "line_limit", type: "integer", of: (item) => item.line?.limit },
      { name: "due_at", type: "integer", of: (item) => item.status === "queued" ? item.nextAttemptAt ?? 0 : null },
      { name: "waits_in_route", type: "text", of: (item) => isWaiting(item) ? item.routeName : null },
    ],
  },
  signedDeliveries: {
    name: "signed_deliveries",
    keys: [{ name: "item_id", type: "text", fixed: true, of: ({ itemId }) => itemId }],
  },
  runners: { name: "runners", keys: [] },
  alertSettings: { name: "alert_settings", keys: [] },
  deliveries: {
    name: "alert_deliveries",
    keys: [
      { name: "loop_id", type: "text", fixed: true, of: ({ alert }) => alert.loopId },
      { name: "route", type: "text", fixed: true, of: (delivery) => delivery.route },
      { name: "line", type: "text", fixed: true, of: (delivery) => delivery.line },
      { name: "status", type: "text", of: (delivery) => delivery.status },
      { name: "due_at", type: "integer", of: (delivery) => delivery.dueAt },
    ],
    wakes: () => ["alerts"],
  },
  requests: {
    name: "requests",
    keys: [{ name: "created_at", type: "integer", fixed: true, of: (request) => request.createdAt }],
  },
};
