import { randomHex } from "../ids.ts";
import type { Trouble } from "./trouble.ts";

/** The id of the internal loop that holds a tenant's counts. Every decision about a work item guards it. */
export const COUNTS_ID = "route-counts";

/** A limit on the admitted and running items that count under a key. Of several keys, an item takes the least used. */
export interface Cap {
  keys: string[];
  limit?: number;
}

/** The items that one cap defers. */
export interface Line {
  id: string;
  /** No item in it has a higher limit. */
  limit: number;
}

/** What admission rests on. */
export interface Counts {
  /** By key, without zeros. */
  active: Record<string, number>;
  /** By the JSON of their cap's keys. */
  lines: Record<string, Line>;
  /** The items that have not ended. */
  open: number;
  /** No queued item is due earlier. */
  retryAt?: number;
  /** By route key. */
  troubles?: Record<string, Trouble>;
}

export function noCounts(): Counts {
  return { active: {}, lines: {}, open: 0 };
}

/** The key that the next item would count under, and how many already do. */
export function leastUsed({ active }: Counts, keys: readonly string[]): { key: string; load: number } {
  return keys.map((key) => ({ key, load: active[key] ?? 0 })).reduce((a, b) => b.load < a.load ? b : a);
}

export function isFull(counts: Counts, { keys, limit = Infinity }: Cap): boolean {
  return leastUsed(counts, keys).load >= limit;
}

export function count({ active }: Counts, keys: readonly string[], step: 1 | -1): void {
  for (const key of keys) if ((active[key] = (active[key] ?? 0) + step) <= 0) delete active[key];
}

/** Puts an item in the line of a full cap, and returns its place. */
export function joinLine({ lines }: Counts, { keys, limit }: Cap): Line {
  const line = lines[JSON.stringify(keys)] ??= { id: randomHex(), limit: 0 };
  line.limit = Math.max(line.limit, limit!);
  return { id: line.id, limit: limit! };
}

/** The lines that may hold an item for which there is room, and for how many at most. */
export function openLines(counts: Counts): { name: string; line: Line; room: number }[] {
  return Object.entries(counts.lines).map(([name, line]) => {
    const free = (JSON.parse(name) as string[]).map((key) => Math.max(0, line.limit - (counts.active[key] ?? 0)));
    return { name, line, room: free.reduce((sum, places) => sum + places) };
  }).filter(({ room }) => room > 0);
}
