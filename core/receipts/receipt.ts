import * as z from "zod/mini";
import type { Versioned } from "../records.ts";

/** Evidence of a run that a job or another scheduler files. Its fields are snake_case, as tools exchange them. */
export const receiptSchema = () =>
  z.object({
    run_id: z.string(),
    loop_id: z.string(),
    machine: z.union([z.string(), z.record(z.string(), z.unknown())]),
    repo: z.string(),
    task_ids: z.array(z.string()),
    knowledge_ids: z.array(z.string()),
    digest_id: z.string(),
    started_at: z.nullable(z.string()),
    finished_at: z.nullable(z.string()),
    status: z.string(),
    exit_code: z.nullable(z.int()),
    summary: z.object({
      text: z.optional(z.string()),
      stdout_bytes: z.int(),
      stderr_bytes: z.int(),
      stdout_excerpt: z.optional(z.string()),
      stderr_excerpt: z.optional(z.string()),
      error: z.optional(z.string()),
      duration_ms: z.optional(z.int()),
    }),
    evidence_paths: z.array(z.string()),
    created_at: z.string(),
    updated_at: z.string(),
  });

export type Receipt = z.output<ReturnType<typeof receiptSchema>>;

/** A receipt as stored, under its run's id. */
export interface StoredReceipt extends Versioned {
  receipt: Receipt;
}

/** Which receipts a query covers. */
export interface ReceiptFilter {
  loopId?: string;
  repo?: string;
  taskId?: string;
  knowledgeId?: string;
  status?: string;
}

/** Reads of receipts. */
export interface ReceiptQueries {
  /** Newest first. */
  list(filter: ReceiptFilter, page: { limit: number; offset: number }): Promise<StoredReceipt[]>;
}
