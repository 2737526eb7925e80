import { LoopsError, quote } from "../errors.ts";
import { isIdPrefix } from "../ids.ts";
import { lookUpLoop, suggestLoop } from "../loops/find.ts";
import type { Loop } from "../loops/loop.ts";
import type { Store } from "../ports.ts";
import type { Run } from "./run.ts";

/** The run with this id or unique id prefix, or else the loop that the reference names. */
export async function findRunOrLoop(store: Store, reference: string): Promise<{ run: Run } | { loop: Loop }> {
  const [byId] = reference.length === 32 ? await store.get("runs", [reference]) : [];
  if (byId) return { run: byId };
  const loop = await lookUpLoop(store, reference);
  const runs = isIdPrefix(reference) && loop?.name !== reference ? await store.runs.withIdPrefix(reference) : [];
  if (runs.length + (loop ? 1 : 0) > 1) {
    throw new LoopsError("AMBIGUOUS_NAME", `Cannot tell what ${quote(reference)} means: several ids start so`);
  }
  if (loop) return { loop };
  if (runs[0]) return { run: runs[0] };
  throw new LoopsError(
    "RUN_NOT_FOUND",
    `Run or loop ${quote(reference)} not found${await suggestLoop(store, reference)}`,
  );
}

/** The run that a reference names. A loop stands for its newest run that started, or else its newest. */
export async function findRun(store: Store, reference: string): Promise<Run> {
  const found = await findRunOrLoop(store, reference);
  if ("run" in found) return found.run;
  const loopId = found.loop.id;
  const run = await store.runs.lastStarted(loopId) ?? (await store.runs.list({ loopId }, { limit: 1 }))[0];
  if (!run) throw new LoopsError("RUN_NOT_FOUND", `Loop ${quote(found.loop.name)} has not run yet`);
  return run;
}
