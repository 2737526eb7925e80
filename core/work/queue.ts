import type { Loop } from "../loops/loop.ts";
import { type Lane, laneOf } from "../loops/target.ts";

/** What decides which runs a worker may claim. */
export interface Reach {
  workerId: string;
  machineId?: string;
  labels: readonly string[];
  /** `bound` takes only loops pinned to its machine, and `reserved` only runs made for this worker. */
  scope: "fleet" | "bound" | "reserved";
}

/** Names the queue for a loop's runs. Runs that the same workers may claim share one, so no claim scans. */
export function queueOf(loop: Loop, reservedFor?: string): string {
  const lane = laneOf(loop.target);
  if (reservedFor) return `${lane}|${reservedFor}||`;
  return `${lane}||${loop.runsOn?.toSorted().join(",") ?? ""}|${loop.machine?.id ?? ""}`;
}

/** The lane that a queue's runs use. */
export function laneOfQueue(queue: string): Lane {
  return queue.slice(0, queue.indexOf("|")) as Lane;
}

/** Whether a worker may claim from a queue. */
export function reaches(worker: Reach, queue: string): boolean {
  const [, reservedFor, labels = "", ...rest] = queue.split("|");
  if (reservedFor || worker.scope === "reserved") return reservedFor === worker.workerId;
  const machineId = rest.join("|");
  if (machineId ? machineId !== worker.machineId : worker.scope === "bound") return false;
  return labels === "" || labels.split(",").every((label) => worker.labels.includes(label));
}
