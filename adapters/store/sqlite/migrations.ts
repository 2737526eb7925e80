import loopsAndRuns from "../../../migrations/sqlite/0001_loops_and_runs.sql" with { type: "text" };
import receipts from "../../../migrations/sqlite/0002_receipts.sql" with { type: "text" };
import requests from "../../../migrations/sqlite/0003_requests.sql" with { type: "text" };
import runners from "../../../migrations/sqlite/0004_runners.sql" with { type: "text" };
import workflowsAndBudgets from "../../../migrations/sqlite/0005_workflows_and_budgets.sql" with { type: "text" };
import routesAndTemplates from "../../../migrations/sqlite/0006_routes_and_templates.sql" with { type: "text" };
import alerts from "../../../migrations/sqlite/0007_alerts.sql" with { type: "text" };
import type { Migration } from "../ledger.ts";

/** The SQLite schema, in order. */
export const SQLITE_MIGRATIONS: readonly Migration[] = [
  { id: "0001_loops_and_runs", sql: loopsAndRuns },
  { id: "0002_receipts", sql: receipts },
  { id: "0003_requests", sql: requests },
  { id: "0004_runners", sql: runners },
  { id: "0005_workflows_and_budgets", sql: workflowsAndBudgets },
  { id: "0006_routes_and_templates", sql: routesAndTemplates },
  { id: "0007_alerts", sql: alerts },
];
