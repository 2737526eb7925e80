import type { WireChunk } from "../output/wire.ts";
import type { Records, Table } from "../records.ts";

/** The `schema` of the bundles that Loops writes. */
export const BUNDLE_SCHEMA = "loops.migration/v1";

/** A piece of a run's output, as a bundle holds it. */
export interface OutputRow extends WireChunk {
  runId: string;
}

/** All that a store keeps. */
export type Kind = Table | "output";

/** One row of a kind. */
export type RowOf<K extends Kind> = K extends Table ? Records[K] : OutputRow;

/** The sections of a bundle that hold each kind, parents first. A new table does not compile until it is here. */
export const SECTIONS_OF = {
  workflows: ["workflows"],
  templates: ["templates"],
  ledgers: ["ledgers"],
  loops: ["loops", "internalLoops"],
  runs: ["runs", "parts"],
  output: ["output"],
  workflowEvents: ["workflowEvents"],
  lateResults: ["lateResults"],
  charges: ["charges"],
  receipts: ["receipts"],
  routes: ["routes"],
  invocations: ["invocations"],
  workItems: ["workItems"],
  signedDeliveries: ["signedDeliveries"],
  runners: ["runners"],
  alertSettings: ["alertSettings"],
  deliveries: ["deliveries"],
  // The answer to a repeated request means something only to the store that gave it.
  requests: [],
} as const satisfies Record<Kind, readonly string[]>;

/** One list under a bundle's `data`. */
export type Section = typeof SECTIONS_OF[Kind][number];

/** The kinds that a bundle holds. */
export type BundledKind = Exclude<Kind, "requests">;

/** Every section, in the order in which an import takes them. */
export const SECTIONS: readonly Section[] = Object.values(SECTIONS_OF).flat();

/** The kind of each section's rows. */
export const KIND_OF = Object.fromEntries(
  Object.entries(SECTIONS_OF).flatMap(([kind, sections]) => sections.map((section) => [section, kind])),
) as Record<Section, BundledKind>;

/** Runs, and what cannot exist without its run. */
export const RUN_SECTIONS: readonly Section[] = ["runs", "parts", "output", "workflowEvents", "lateResults"];

/** These are secret as a whole. */
export const SECRET_SECTIONS: readonly Section[] = ["alertSettings", "deliveries"];

/** The most rows in one page of an export or import. */
export const PAGE_ROWS = 2000;

/** A page ends once it holds this much. */
export const PAGE_BYTES = 4 * 1024 * 1024;

/** The id that a row is known by. */
export function idOf(row: RowOf<Kind>): string {
  return "id" in row ? row.id : `${row.runId}/${row.offset}`;
}
