import type { SqlDriver } from "../store/driver.ts";

/** How the rows of one table refer to those of another. */
export interface ReferenceReport {
  from: string;
  to: string;
  references: number;
  orphans: number;
  /** The key that one of the orphans asks for. */
  example?: string;
}

/** What ties runs to the definitions that they ran. */
export interface Provenance {
  workflowRuns: number;
  /** Those that record the hash which their workflow has. */
  workflowRunsMatchingDefinition: number;
  goals: number;
  stepsAndTurns: number;
}

/** One side of a transfer, and how it reads a field of a record. */
export interface Side {
  driver: Pick<SqlDriver, "query">;
  field(body: string, ...path: string[]): string;
}

/** SQLite's spelling. A damaged body is reported as such, and not here. */
export const sqliteField: Side["field"] = (body, ...path) =>
  `iif(json_valid(${body}), ${body} ->> '$.${path.join(".")}', NULL)`;

/** PostgreSQL's spelling. Its parser refuses the escapes of NUL and of half a surrogate pair, which no key holds. */
export const postgresField: Side["field"] = (body, ...path) =>
  `regexp_replace(${body}, '\\\\u(0000|d...)', 'u', 'g')::json #>> '{${path}}'`;

/** Charges, receipts, alerts and finished work items outlive what they name, so they are no orphans. */
const REFERENCES: [table: string, column: string | string[], parent: string][] = [
  ["loops", ["target", "workflowId"], "workflows"],
  ["runs", "loop_id", "loops"],
  ["runs", "parent_id", "runs"],
  ["runs", "workflow_id", "workflows"],
  ["output_chunks", "run_id", "runs"],
  ["late_results", "id", "runs"],
  ["workflow_events", "run_id", "runs"],
  ["work_items", ["invocationId"], "invocations"],
];

/** Follows every reference between records. */
export async function reportReferences({ driver, field }: Side): Promise<ReferenceReport[]> {
  const reports: ReferenceReport[] = [];
  for (const [table, column, to] of REFERENCES) {
    const key = typeof column === "string" ? `child.${column}` : field("child.body", ...column);
    const [found] = await driver.query<{ total: number; matched: number; example: string | null }>(
      `SELECT count(*) AS total, count(parent.id) AS matched, min(CASE WHEN parent.id IS NULL THEN ${key} END) AS example
       FROM ${table} child LEFT JOIN ${to} parent ON parent.id = ${key} WHERE ${key} IS NOT NULL`,
      [],
    );
    const { total, matched, example } = found!;
    const from = [table, column].flat().join(".");
    reports.push({ from, to, references: total, orphans: total - matched, ...example !== null && { example } });
  }
  return reports;
}

/** Counts the runs that have a lineage. */
export async function readProvenance({ driver, field }: Side): Promise<Provenance> {
  const [counts] = await driver.query<Provenance>(
    `SELECT (SELECT count(*) FROM runs WHERE workflow_id IS NOT NULL) AS "workflowRuns",
      (SELECT count(*) FROM runs JOIN workflows ON workflows.id = workflow_id WHERE workflow_id IS NOT NULL
        AND ${field("runs.body", "workflow", "hash")} = ${field("workflows.body", "hash")}
      ) AS "workflowRunsMatchingDefinition",
      (SELECT count(*) FROM runs WHERE goal_status IS NOT NULL) AS goals,
      (SELECT count(*) FROM runs WHERE parent_id IS NOT NULL) AS "stepsAndTurns"`,
    [],
  );
  return { ...counts! };
}
