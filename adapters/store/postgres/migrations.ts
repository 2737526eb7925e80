import loopsAndRuns from "../../../migrations/postgres/0001_loops_and_runs.sql" with { type: "text" };
import receipts from "../../../migrations/postgres/0002_receipts.sql" with { type: "text" };
import requests from "../../../migrations/postgres/0003_requests.sql" with { type: "text" };
import runners from "../../../migrations/postgres/0004_runners.sql" with { type: "text" };
import workflowsAndBudgets from "../../../migrations/postgres/0005_workflows_and_budgets.sql" with { type: "text" };
import routesAndTemplates from "../../../migrations/postgres/0006_routes_and_templates.sql" with { type: "text" };
import alerts from "../../../migrations/postgres/0007_alerts.sql" with { type: "text" };
import tenantPrepare from "../../../migrations/postgres/0008_tenant_prepare.sql" with { type: "text" };
import tenantBackfill from "../../../migrations/postgres/0009_tenant_backfill.sql" with { type: "text" };
import tenantEnforce from "../../../migrations/postgres/0010_tenant_enforce.sql" with { type: "text" };
import transfers from "../../../migrations/postgres/0011_transfers.sql" with { type: "text" };
import identityAliases from "../../../migrations/postgres/0014_loops_identity_aliases.sql" with { type: "text" };
import type { Migration } from "../ledger.ts";

/** `migrate` stops at the first migration of a phase other than `schema`, unless told to go on. */
export type Phase = "schema" | "tenancy" | "identity";

/** The boundary that only the guarded cutover crosses. A server runs on both sides of it. */
export const IDENTITY_MIGRATION = {
  id: "0014_loops_identity_aliases",
  sql: identityAliases,
  phase: "identity",
} as const;

/** The PostgreSQL schema, in order. A new table goes before `0008_tenant_prepare`, with no tenant of its own. */
export const POSTGRES_MIGRATIONS: readonly (Migration & { phase: Phase })[] = [
  { id: "0001_loops_and_runs", sql: loopsAndRuns, phase: "schema" },
  { id: "0002_receipts", sql: receipts, phase: "schema" },
  { id: "0003_requests", sql: requests, phase: "schema" },
  { id: "0004_runners", sql: runners, phase: "schema" },
  { id: "0005_workflows_and_budgets", sql: workflowsAndBudgets, phase: "schema" },
  { id: "0006_routes_and_templates", sql: routesAndTemplates, phase: "schema" },
  { id: "0007_alerts", sql: alerts, phase: "schema" },
  { id: "0008_tenant_prepare", sql: tenantPrepare, phase: "schema" },
  { id: "0009_tenant_backfill", sql: tenantBackfill, phase: "tenancy" },
  { id: "0010_tenant_enforce", sql: tenantEnforce, phase: "tenancy" },
  { id: "0011_transfers", sql: transfers, phase: "tenancy" },
  IDENTITY_MIGRATION,
];
