import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { decide } from "../decide.ts";
import { LoopsError, quote } from "../errors.ts";
import { paging, reference } from "../fields.ts";
import { withOutput } from "../output/excerpt.ts";
import { put } from "../records.ts";
import { buildReceipt, receiptInputSchema } from "./build.ts";
import { receiptSchema } from "./receipt.ts";

const receiptAnswer = () => z.object({ receipt: receiptSchema() });

export const writeReceipt = capability({
  summary: "Write or replace the receipt of a run",
  access: "write",
  route: "POST /v1/receipts",
  creates: true,
  input: receiptInputSchema,
  output: receiptAnswer,
  handler: (context, input) =>
    decide(context, async (store, now) => {
      const id = input.run_id;
      const [[earlier], [run]] = await Promise.all([store.get("receipts", [id]), store.get("runs", [id])]);
      const loopId = input.loop_id ?? run?.loopId;
      const [loop] = loopId ? await store.get("loops", [loopId]) : [];
      const known = { run: run && await withOutput(store, run), loop, now, createdAt: earlier?.receipt.created_at };
      const receipt = await buildReceipt(input, known);
      return { changes: [put("receipts", { id, version: (earlier?.version ?? 0) + 1, receipt })], answer: { receipt } };
    }),
});

export const getReceipt = capability({
  summary: "Show the receipt of a run",
  access: "read",
  route: "GET /v1/receipts/{runId}",
  input: () => z.strictObject({ runId: reference() }),
  output: receiptAnswer,
  async handler({ store }, { runId }) {
    const [stored] = await store.get("receipts", [runId]);
    if (!stored) throw new LoopsError("RUN_RECEIPT_NOT_FOUND", `Receipt of run ${quote(runId)} not found`);
    return { receipt: stored.receipt };
  },
});

export const listReceipts = capability({
  summary: "List receipts, newest first",
  access: "read",
  route: "GET /v1/receipts",
  input: () => {
    const filter = z.optional(reference());
    return z.strictObject({
      loopId: filter,
      repo: filter,
      taskId: filter,
      knowledgeId: filter,
      status: filter,
      ...paging(50),
    });
  },
  output: () => z.object({ receipts: z.array(receiptSchema()) }),
  handler: async ({ store }, input) => ({
    receipts: (await store.receipts.list(input, input)).map((stored) => stored.receipt),
  }),
});
