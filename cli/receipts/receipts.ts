import type { InputOf } from "../../core/capabilities.ts";
import { MAX_PAGE } from "../../core/fields.ts";
import type { Receipt, ReceiptFilter } from "../../core/receipts/receipt.ts";
import type { Answer, Call } from "../command.ts";
import { readJsonObject } from "../files.ts";
import { relative, statusSpan } from "../terminal/format.ts";
import { fields, table } from "../terminal/layout.ts";
import { option, wholeNumber } from "../values.ts";

const DEFAULT_LIMIT = 50;
const MAX_RECEIPT_BYTES = 16 * 1024 * 1024;

function shown(receipt: Receipt): Answer {
  return {
    json: receipt,
    text: () =>
      fields({
        Run: receipt.run_id,
        Loop: receipt.loop_id,
        Status: statusSpan(receipt.status),
        "Exit code": receipt.exit_code ?? undefined,
        Summary: receipt.summary.text,
        Error: receipt.summary.error,
        Repository: receipt.repo,
        Tasks: receipt.task_ids.join(", "),
        Knowledge: receipt.knowledge_ids.join(", "),
        Evidence: receipt.evidence_paths.join(", "),
        Digest: receipt.digest_id,
      }),
  };
}

/** `loops receipts write` */
export async function write({ input, connect }: Call<{ file?: string }>): Promise<Answer> {
  const given = await readJsonObject(input.file ?? "-", MAX_RECEIPT_BYTES);
  const request = { ...given, origin: { machine: Deno.hostname(), repo: Deno.cwd() } } as InputOf<"writeReceipt">;
  return shown((await (await connect()).app.writeReceipt(request)).receipt);
}

/** `loops receipts read` */
export async function read({ input, connect }: Call<{ run: string }>): Promise<Answer> {
  return shown((await (await connect()).app.getReceipt({ runId: input.run })).receipt);
}

/** `loops receipts list` */
export async function list({ input, connect }: Call<ReceiptFilter & { limit?: string }>): Promise<Answer> {
  const { loopId, repo, taskId, knowledgeId, status } = input;
  const limit = option(input, "limit", wholeNumber(1)) ?? DEFAULT_LIMIT;
  const { app } = await connect();
  const receipts: Receipt[] = [];
  while (receipts.length < limit) {
    const paging = { limit: limit - receipts.length, offset: receipts.length };
    const page = await app.listReceipts({ loopId, repo, taskId, knowledgeId, status, ...paging });
    receipts.push(...page.receipts);
    if (page.receipts.length < MAX_PAGE) break;
  }
  return {
    json: receipts,
    text: () =>
      receipts.length === 0 ? ["No receipts."] : table(receipts, [
        { title: "RUN", cell: (receipt) => receipt.run_id },
        { title: "STATUS", cell: (receipt) => statusSpan(receipt.status) },
        { title: "WRITTEN", cell: (receipt) => relative(receipt.updated_at) },
        { title: "SUMMARY", cell: (receipt) => receipt.summary.text ?? "", flexible: true },
      ]),
  };
}
