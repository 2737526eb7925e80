import { LoopsError, quote } from "../errors.ts";
import { isIdPrefix } from "../ids.ts";
import type { Store } from "../ports.ts";
import { didYouMean } from "../suggest.ts";
import type { Loop } from "./loop.ts";

const NAMES_CONSIDERED = 2000;

/** The loop with this id, name or unique id prefix, if there is one. */
export async function lookUpLoop(store: Store, reference: string): Promise<Loop | undefined> {
  const [byId] = reference.length === 32 ? await store.get("loops", [reference]) : [];
  if (byId && !byId.internal) return byId;
  let matches = await store.loops.named(reference);
  if (matches[0] && matches[0].archivedAt === undefined) return matches[0];
  if (matches.length === 0 && isIdPrefix(reference)) {
    matches = (await store.loops.withIdPrefix(reference)).filter((loop) => !loop.internal);
  }
  if (matches.length > 1) {
    const ids = matches.map((loop) => loop.id).join(" and ");
    throw new LoopsError("AMBIGUOUS_NAME", `Cannot tell which loop ${quote(reference)} means: ${ids} both match`);
  }
  return matches[0];
}

/** The end of a not-found message that offers a similar loop name, or nothing. */
export async function suggestLoop(store: Store, reference: string): Promise<string> {
  return didYouMean(reference, await store.loops.namesOfLength(reference.length, NAMES_CONSIDERED));
}

/** Like `lookUpLoop`, but a missing loop is an error. */
export async function findLoop(store: Store, reference: string): Promise<Loop> {
  const loop = await lookUpLoop(store, reference);
  if (loop) return loop;
  throw new LoopsError("LOOP_NOT_FOUND", `Loop ${quote(reference)} not found${await suggestLoop(store, reference)}`);
}

/** Refuses to change or run an archived loop. */
export function checkNotArchived(loop: Loop): void {
  if (loop.archivedAt !== undefined) {
    throw new LoopsError("LOOP_ARCHIVED", `Loop ${quote(loop.name)} is archived: unarchive it first`);
  }
}
