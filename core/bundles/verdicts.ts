import * as z from "zod/mini";
import { type Section, SECTIONS } from "./sections.ts";

/** What an import does with a row. `conflict` and `blocked` rows are not taken. */
export const ACTIONS = ["insert", "update", "skip", "conflict", "blocked"] as const;

export type Action = typeof ACTIONS[number];

const subject = () => ({ section: z.enum(SECTIONS), id: z.string(), name: z.optional(z.string()) });

/** What an import makes of some rows. */
export const verdictsSchema = () =>
  z.object({
    tally: z.array(z.object({ section: z.enum(SECTIONS), action: z.enum(ACTIONS), count: z.int() })),
    /** Each definition, and any other row that is not taken. */
    rows: z.array(z.object({ ...subject(), action: z.enum(ACTIONS), reason: z.optional(z.string()) })),
    /** How rows differ from what was sent. */
    changes: z.array(z.object({ ...subject(), change: z.string() })),
  });

export type Verdicts = z.output<ReturnType<typeof verdictsSchema>>;

/** Which row something is said of. */
export interface Subject {
  section: Section;
  id: string;
  name?: string;
}

/** Whether a row with this action is left out. */
export function isRefused({ action }: { action: Action }): boolean {
  return action === "conflict" || action === "blocked";
}

/** Adds to the count of a section's rows that get an action. */
export function addToTally(tally: Verdicts["tally"], section: Section, action: Action, count = 1): void {
  const entry = tally.find((other) => other.section === section && other.action === action);
  if (entry) entry.count += count;
  else tally.push({ section, action, count });
}

/** How many rows wait for the commit. */
export function stagedCount(tally: Verdicts["tally"]): number {
  return tally.reduce((sum, { action, count }) => action === "insert" || action === "update" ? sum + count : sum, 0);
}
