import type { LoopsApplication } from "../../core/application.ts";
import type { WorkerLocks } from "./locks.ts";

/**
 * Kills what dead workers left running, and only then has their runs abandoned, so that a retry never meets the
 * old process. With `ownsAll`, every worker is on this machine, so one without a lock file is dead too.
 */
export async function recoverDeadWorkers(
  app: Pick<LoopsApplication, "listClaims" | "abandonWorker">,
  locks: WorkerLocks,
  { ownsAll }: { ownsAll: boolean },
): Promise<string[]> {
  const leftBehind = locks.leftBehind();
  const byWorker = Map.groupBy((await app.listClaims({})).claims, (claim) => claim.workerId);
  const dead = [...byWorker.keys()].filter((id) => {
    const state = locks.stateOf(id);
    return state === "dead" || (ownsAll && state === "unknown");
  });
  const abandoned: string[] = [];
  if (dead.length > 0) {
    const { killOrphans } = await import("../process/tree.ts");
    // Read again: a worker may have finished runs, or claimed more, between the first look and its end.
    await killOrphans((await app.listClaims({})).claims.filter((claim) => dead.includes(claim.workerId)));
    for (const workerId of dead) {
      abandoned.push(...(await app.abandonWorker({ workerId })).abandoned.map((run) => run.id));
    }
  }
  for (const id of [...dead, ...leftBehind]) locks.forget(id);
  return abandoned;
}
