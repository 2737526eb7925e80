import type { ReceiptQueries } from "../../../core/receipts/receipt.ts";
import { Conditions, type Reader } from "../reader.ts";
import { holds, setText } from "../tables.ts";

/** The SQL behind `store.receipts`. */
export function receiptQueries(reader: Reader): ReceiptQueries {
  return {
    list({ loopId, repo, status, taskId, knowledgeId }, page) {
      const conditions = new Conditions().compare("loop_id =", loopId).compare("repo =", repo).compare(
        "status =",
        status,
      );
      if (taskId) conditions.add(holds("task_ids", conditions.bind(setText([taskId]))));
      if (knowledgeId) conditions.add(holds("knowledge_ids", conditions.bind(setText([knowledgeId]))));
      const clauses = `${conditions.where} ORDER BY created_at DESC, id DESC ${conditions.page(page)}`;
      return reader.select("receipts", clauses, conditions.params);
    },
  };
}
