import type { Loop } from "../loops/loop.ts";
import { type Lane, laneOf } from "../loops/target.ts";
import type { Run } from "../runs/run.ts";
import type { Job } from "./job.ts";

/** What decides which runs a worker may claim. */
export interface Reach {
  workerId: string;
  machineId?: string;
  labels: readonly string[];
  /** `bound` takes only loops pinned to its machine, and `reserved` only runs made for this worker. */
  scope: "fleet" | "bound" | "reserved";
}

// Runs that the same workers may claim share one queue, so that no claim has to scan.
function queueName(lane: Lane, { runsOn, machine }: Pick<Loop, "runsOn" | "machine">, reservedFor?: string): string {
  return reservedFor
    ? `${lane}|${reservedFor}||`
    : `${lane}||${runsOn?.toSorted().join(",") ?? ""}|${machine?.id ?? ""}`;
}

/** The queue for a loop's runs. */
export function queueOf(loop: Loop, reservedFor?: string): string {
  return queueName(laneOf(loop.target), loop, reservedFor);
}

/** The queue for a part, which stays with the runner that began its run unless it selects others. */
export function partQueueOf(loop: Loop, { workerId, machineId }: Run, { target, runsOn }: Job): string {
  const place = runsOn ? { runsOn } : machineId ? { machine: { id: machineId } } : loop;
  return queueName(laneOf(target), place, workerId);
}

/** The same queue, for the machine that `choose` gives in place of its own. */
export function pinnedQueue(queue: string, choose: (machineId?: string) => string): string {
  const fields = queue.split("|");
  return [...fields.slice(0, 3), choose(fields.slice(3).join("|") || undefined)].join("|");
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
