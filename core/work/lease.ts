import type { Loop } from "../loops/loop.ts";
import { type Lane, laneOf } from "../loops/target.ts";

const DEFAULT_LEASE_MS: Record<Lane, number> = { command: 5 * 60_000, agent: 30 * 60_000 };

/** How long a worker may be silent before a server takes it for dead. It does not bound the job. */
export function leaseMsOf(loop: Loop, target: { type: string } = loop.target): number {
  return loop.leaseMs ?? DEFAULT_LEASE_MS[laneOf(target)];
}
