import { timeOfId } from "../../../core/ids.ts";
import type { Run } from "../../../core/runs/run.ts";
import type { SqlValue } from "../driver.ts";
import type { BodyRow, Reader } from "../reader.ts";

interface RunRow extends BodyRow {
  loop_id: string;
  slot_at: number | null;
  attempt: number;
  status: Run["status"];
  started_at: number | null;
  parent_id: string | null;
  part_key: string | null;
}

/**
 * Reads an unfinished run. A damaged one must come before `lostRuns`: a task does when its lease ends, as nothing
 * renews it, and any other gets a lease that has ended.
 */
export async function parseOpenRun(reader: Reader, row: BodyRow): Promise<Run | undefined> {
  const run = reader.parse("runs", row);
  if (run) return run;
  await reader.driver.query(
    "UPDATE runs SET worker_id = '', lease_expires_at = 0, ready_at = NULL, waits = NULL WHERE id = ?1 AND claimed = 0",
    [row.id],
  );
  return undefined;
}

/** Like `Reader.select`, through `parseOpenRun`. */
export async function selectOpenRuns(reader: Reader, clauses: string, params: SqlValue[]): Promise<Run[]> {
  const rows = await reader.driver.query<BodyRow>(`SELECT id, version, body FROM runs ${clauses}`, params);
  return (await Promise.all(rows.map((row) => parseOpenRun(reader, row)))).filter((run) => run !== undefined);
}

function standIn(row: RunRow): Run {
  const createdAt = timeOfId(row.id);
  return {
    id: row.id,
    version: row.version,
    loopId: row.loop_id,
    loopName: "",
    trigger: row.slot_at === null ? "manual" : "schedule",
    scheduledFor: row.slot_at ?? createdAt,
    attempt: row.attempt,
    status: row.status,
    startedAt: row.started_at ?? undefined,
    ...row.parent_id !== null && { parents: [row.parent_id], part: { key: row.part_key ?? "" } },
    createdAt,
    updatedAt: createdAt,
  };
}

/** The SQL behind `store.work.lostRuns`. */
export async function lostRuns(reader: Reader, leasesEndedBy: number, limit: number): Promise<Run[]> {
  const rows = await reader.driver.query<RunRow>(
    `SELECT id, version, body, loop_id, slot_at, attempt, status, started_at, parent_id, part_key
     FROM runs WHERE worker_id IS NOT NULL AND lease_expires_at <= ?1 LIMIT ?2`,
    [leasesEndedBy, limit],
  );
  return rows.filter((row) => !reader.parse("runs", row)).map(standIn);
}
