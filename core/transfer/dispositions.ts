/** What a transfer does with one kind of state. Whatever has no disposition blocks it. */
export interface Disposition {
  category: string;
  disposition: "transferred";
}

const CATEGORIES: Record<string, string[]> = {
  "workflows and definitions": ["workflows", "templates"],
  "loops": ["loops"],
  "runs, attempts, workflow steps and goals": ["runs", "late_results"],
  "output": ["output_chunks"],
  "workflow events": ["workflow_events"],
  "receipts and evidence": ["receipts"],
  "budgets": ["ledgers", "charges"],
  "routes": ["routes", "signed_deliveries"],
  "invocations": ["invocations"],
  "work items": ["work_items"],
  "alerts": ["alert_settings", "alert_deliveries"],
  "imports that have not committed": ["staged_rows"],
  "runners and answered requests": ["runners", "requests"],
};

/** Each table of the embedded store with its disposition. A new table is listed here once its arrival is thought out. */
export const DISPOSITIONS: readonly (readonly [table: string, Disposition])[] = Object.entries(CATEGORIES).flatMap((
  [category, tables],
) => tables.map((table) => [table, { category, disposition: "transferred" }] as const));

/** A runner writes to these as soon as it connects, so a tenant with rows in them still counts as empty. */
export const RUNNER_TABLES: readonly string[] = ["runners", "requests"];
