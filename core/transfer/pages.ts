import { LoopsError } from "../errors.ts";
import type { Context, Store } from "../ports.ts";
import type { Decision, Records, Table } from "../records.ts";

/** A store that nobody else writes to, and that can be read whole. */
export interface QuietStore extends Context {
  /** Every record of a table, a page at a time. */
  pages<T extends Table>(table: T): AsyncIterable<Records[T][]>;
}

/** Commits decisions that have no rival. */
export async function commitAll(store: Store, decisions: Decision[]): Promise<void> {
  if ((await store.commit(decisions)).every(Boolean)) return;
  throw new LoopsError("TRANSFER_REFUSED", "Cannot finish the transfer: others changed its records; run it again");
}
