import type { ChargeQueries, ChargeTotal } from "../../../core/budgets/ledger.ts";
import { Conditions, type Reader } from "../reader.ts";
import { MICROS_PER_USD } from "../tables.ts";

const total = (column: string, name: string) => `CAST(sum(${column}) AS BIGINT) AS "${name}"`;

/** The SQL behind `store.charges`. */
export function chargeQueries({ driver }: Reader): ChargeQueries {
  return {
    async totals({ fromDay, loopId }) {
      const conditions = new Conditions().compare("day >=", fromDay).compare("loop_id =", loopId);
      const rows = await driver.query<ChargeTotal>(
        `SELECT day, loop_id AS "loopId", max(loop_name) AS "loopName", provider, count(*) AS runs,
           ${total("estimated", "estimatedRuns")}, ${total("input_tokens", "inputTokens")},
           ${total("output_tokens", "outputTokens")}, ${total("cost_micros", "costUsd")}
         FROM charges ${conditions.where} GROUP BY day, loop_id, provider ORDER BY day DESC, loop_id, provider`,
        conditions.params,
      );
      return rows.map((row) => ({ ...row, costUsd: row.costUsd / MICROS_PER_USD }));
    },
  };
}
