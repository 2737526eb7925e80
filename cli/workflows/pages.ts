import { MAX_PAGE } from "../../core/fields.ts";

/** Gathers up to `limit` records, a page at a time. `read` is told how many it may give, and what it has given. */
export async function gather<T>(limit: number, read: (limit: number, had: readonly T[]) => Promise<T[]>): Promise<T[]> {
  const all: T[] = [];
  while (all.length < limit) {
    const page = await read(Math.min(limit - all.length, MAX_PAGE), all);
    all.push(...page);
    if (page.length < MAX_PAGE) break;
  }
  return all;
}
