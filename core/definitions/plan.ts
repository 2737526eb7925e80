import * as z from "zod/mini";
import { invalid, isLoopsError, LoopsError, quote } from "../errors.ts";
import { compact } from "../fields.ts";
import type { Context, Store } from "../ports.ts";
import type { Decision } from "../records.ts";
import { markChanges } from "./secrets.ts";

/** The lists of a definitions file. */
export const SECTIONS = ["workflows", "loops", "routes"] as const;
export type Section = typeof SECTIONS[number];

/** What applying does to one loop, workflow or route. */
export const differenceSchema = () =>
  z.object({
    kind: z.enum(["loop", "workflow", "route"]),
    name: z.string(),
    /** `restore` brings back what was archived. */
    action: z.enum(["create", "update", "restore", "archive"]),
    /** The definitions, without their secrets. */
    before: z.optional(z.record(z.string(), z.unknown())),
    after: z.optional(z.record(z.string(), z.unknown())),
    notes: z.optional(z.array(z.string())),
  });

export type Difference = z.output<ReturnType<typeof differenceSchema>>;

/** One round of applying a file, which the planners of each section add to. */
export interface Plan {
  context: Context;
  store: Store;
  now: number;
  source?: string;
  prune: boolean;
  changes: Decision;
  differences: Difference[];
}

/** Both sides of a difference, as answers show them. */
export function sides<T extends object>(before: T | undefined, after: T, view: (definition: T) => object) {
  const shown = before && view(before);
  const marked = before ? markChanges({ value: before, view: shown }, after, view(after)) : view(after);
  return compact({ before: shown, after: marked }) as Pick<Difference, "before" | "after">;
}

/** Whether a record comes under this file without having been under it before. */
export function isAdopted({ source }: Plan, record: { source?: string }): boolean {
  return source !== undefined && record.source !== source;
}

/** Says so when a file overwrites what another defined. */
export function takeoverNotes(plan: Plan, record: { source?: string } | undefined): string[] {
  return record?.source !== undefined && isAdopted(plan, record)
    ? [`It was last defined by ${quote(record.source)}`]
    : [];
}

/** Plans each item of a section. A refusal starts with the item's path, such as `loops.3`. */
export async function eachItem<Item extends { name: string }>(
  section: Section,
  items: readonly Item[],
  planItem: (item: Item) => void | Promise<void>,
): Promise<void> {
  const names = new Set<string>();
  for (const [index, item] of items.entries()) {
    try {
      if (names.has(item.name)) throw invalid(`Cannot define ${quote(item.name)} twice`);
      names.add(item.name);
      await planItem(item);
    } catch (error) {
      if (!isLoopsError(error) || error.httpStatus >= 500) throw error;
      throw new LoopsError(error.code, `${section}.${index}: ${error.message}`, { cause: error });
    }
  }
}
