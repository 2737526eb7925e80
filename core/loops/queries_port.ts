import type { Loop, LoopStatus } from "./loop.ts";

/** Which loops a query covers. */
export interface LoopFilter {
  status?: LoopStatus;
  /** A loop must have all of them. */
  labels?: readonly string[];
  /** Unset covers both. */
  archived?: boolean;
  /** Also covers the loops that stand for workflows. */
  internal?: boolean;
}

/** Reads of loops. */
export interface LoopQueries {
  /** Up to two loops with this name: the unarchived one first, then the newest. */
  named(name: string): Promise<Loop[]>;
  /** Up to two loops whose id starts so. */
  withIdPrefix(prefix: string): Promise<Loop[]>;
  /** Names of unarchived loops that are about as long as `length`, to suggest from. */
  namesOfLength(length: number, limit: number): Promise<string[]>;
  /** By status, next slot and id (archived ones: newest first); with `after`, by id from there. */
  list(filter: LoopFilter, page: { limit: number; offset?: number; after?: string }): Promise<Loop[]>;
  count(filter: LoopFilter): Promise<number>;
}
