/** What `run-now --json` of Loops 0.4 put beside the run. A manual run never takes a slot, so it never varies. */
export const LEGACY_RUN_NOW = { runNow: { source: "ad_hoc", advancesLoop: false } } as const;
