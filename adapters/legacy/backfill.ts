/** The schema id of a tenant-backfill bundle from before the product's rename. */
export const LEGACY_BACKFILL_SCHEMA = "open-loops.tenant-backfill/v1";

/** The tables that 0.4's bundles know by another name. */
export const LEGACY_TABLE_NAMES: ReadonlyMap<string, string> = new Map([
  ["loop_runs", "runs"],
  ["workflow_runs", "runs"],
  ["workflow_step_runs", "runs"],
  ["workflow_specs", "workflows"],
  ["run_receipts", "receipts"],
  ["runner_machines", "runners"],
]);
