import type { OutputChunk } from "../../../core/output/limits.ts";
import type { RunFilter, RunQueries } from "../../../core/runs/queries_port.ts";
import { Conditions, type Reader } from "../reader.ts";
import { hasLabels } from "./loops.ts";

/** Successes are most of history and stay out of the status indexes. A query must say so to use those. */
export const NOT_SUCCEEDED = "status <> 'succeeded'";

function matching({ loopId, status, labels }: RunFilter): Conditions {
  const conditions = new Conditions().add("depth = 0").compare("loop_id =", loopId).compare("status =", status);
  if (status && status !== "succeeded") conditions.add(NOT_SUCCEEDED);
  if (labels?.length) conditions.add(`loop_id IN (SELECT id FROM loops WHERE ${hasLabels(conditions, labels)})`);
  return conditions;
}

/** The SQL behind `store.runs`. */
export function runQueries(reader: Reader): RunQueries {
  return {
    list(filter, page) {
      const conditions = matching(filter).compare("id <", page.before);
      return reader.select("runs", `${conditions.where} ORDER BY id DESC ${conditions.page(page)}`, conditions.params);
    },
    count: (filter) => reader.count("runs", matching(filter)),
    withIdPrefix: (prefix) => reader.withIdPrefix("runs", prefix),
    async lastStarted(loopId) {
      const clauses = "WHERE loop_id = ?1 AND depth = 0 AND started_at IS NOT NULL ORDER BY id DESC LIMIT 1";
      return (await reader.select("runs", clauses, [loopId]))[0];
    },
    async output(runId, fromOffset, maxBytes) {
      const rows = await reader.driver.query<Omit<OutputChunk, "offset"> & { start_offset: number }>(
        `SELECT start_offset, stream, bytes FROM output_chunks
         WHERE run_id = ?1
           AND start_offset >= (
             SELECT coalesce(max(start_offset), 0) FROM output_chunks WHERE run_id = ?1 AND start_offset <= ?2
           )
           AND start_offset < coalesce(
             (SELECT min(start_offset) FROM output_chunks WHERE run_id = ?1 AND start_offset >= ?2), ?2
           ) + ?3
         ORDER BY start_offset`,
        [runId, fromOffset, Math.min(maxBytes, 2 ** 52)],
      );
      return rows.map(({ start_offset, stream, bytes }) => {
        const offset = Math.max(start_offset, fromOffset);
        return { offset, stream, bytes: bytes.subarray(offset - start_offset) };
      }).filter(({ bytes }) => bytes.length > 0);
    },
  };
}
