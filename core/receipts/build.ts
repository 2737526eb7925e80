import * as z from "zod/mini";
import { canonicalHash } from "../canonical.ts";
import { invalid } from "../errors.ts";
import { compact, integer, iso, list, text } from "../fields.ts";
import type { Loop } from "../loops/loop.ts";
import { scrubText } from "../output/scrub.ts";
import type { RunView } from "../runs/view.ts";
import { instantOf } from "../schedules/schema.ts";
import type { Receipt } from "./receipt.ts";

const MAX_ITEMS = 100;
const EXCERPT_END_CHARS = 2048;
const MAX_TEXT_LENGTH = 16 * 1024 * 1024;

/** A receipt as callers give it. Unknown fields are dropped, so a stored receipt can be written again. */
export const receiptInputSchema = () => {
  const anyText = z.string().check(z.maxLength(MAX_TEXT_LENGTH));
  const count = integer(0, Number.MAX_SAFE_INTEGER);
  const scalar = z.union([text(4096), z.number(), z.boolean(), z.null()]);
  const summary = z.partial(z.object({
    text: anyText,
    stdout_bytes: count,
    stderr_bytes: count,
    stdout_excerpt: anyText,
    stderr_excerpt: anyText,
    error: anyText,
    duration_ms: count,
  }));
  return z.object({
    run_id: text(200, 1),
    ...z.partial(z.object({
      loop_id: text(200, 1),
      machine: z.union([text(1024, 1), z.record(text(200), z.union([scalar, list(scalar, MAX_ITEMS)]))]),
      repo: text(1024, 1),
      task_ids: list(text(1024), 10_000),
      knowledge_ids: list(text(1024), 10_000),
      digest_id: text(200, 1),
      started_at: z.nullable(text(100, 1)),
      finished_at: z.nullable(text(100, 1)),
      status: text(200, 1),
      exit_code: z.nullable(z.int()),
      summary: z.nullable(z.union([anyText, summary])),
      evidence_paths: list(text(1024), 10_000),
      stdout: anyText,
      stderr: anyText,
      error: anyText,
      duration_ms: count,
      /** Where the writer is, for when neither the receipt nor its run says. */
      origin: z.object({ machine: text(1024, 1), repo: text(1024, 1) }),
    })).shape,
  });
};

type ReceiptInput = z.output<ReturnType<typeof receiptInputSchema>>;

function excerpt(whole: string | undefined): string | undefined {
  if (!whole) return undefined;
  const clean = scrubText(whole);
  const omitted = clean.length - 2 * EXCERPT_END_CHARS;
  if (omitted <= 100) return clean;
  return `${clean.slice(0, EXCERPT_END_CHARS)}\n[truncated ${omitted} chars]\n${clean.slice(-EXCERPT_END_CHARS)}`
    .toWellFormed();
}

function distinct(field: string, items: readonly string[] = []): string[] {
  const kept = [...new Set(items.map((item) => item.trim()).filter(Boolean))];
  if (kept.length > MAX_ITEMS) {
    throw invalid(`Cannot keep ${kept.length} ${field} in a receipt: the limit is ${MAX_ITEMS}`);
  }
  return kept;
}

function summaryOf(input: ReceiptInput, run: RunView | undefined): Receipt["summary"] {
  const given = typeof input.summary === "string" ? { text: input.summary } : input.summary ?? {};
  const size = (output?: string) => output === undefined ? undefined : new TextEncoder().encode(output).length;
  return compact({
    text: excerpt(given.text),
    stdout_bytes: given.stdout_bytes ?? size(input.stdout) ?? run?.stdoutBytes ?? 0,
    stderr_bytes: given.stderr_bytes ?? size(input.stderr) ?? run?.stderrBytes ?? 0,
    stdout_excerpt: excerpt(given.stdout_excerpt ?? input.stdout ?? run?.stdout),
    stderr_excerpt: excerpt(given.stderr_excerpt ?? input.stderr ?? run?.stderr),
    error: excerpt(given.error ?? input.error ?? run?.error),
    duration_ms: given.duration_ms ?? input.duration_ms ?? run?.durationMs,
  });
}

/** Completes a receipt from the run and loop that it names, where they are known. */
export async function buildReceipt(
  input: ReceiptInput,
  { run, loop, now, createdAt }: { run?: RunView; loop?: Loop; now: number; createdAt?: string },
): Promise<Receipt> {
  const loopId = input.loop_id ?? run?.loopId;
  const status = input.status ?? run?.status;
  if (loopId === undefined || status === undefined) {
    throw invalid(`Cannot write a receipt without loop_id and status: no run here has the id ${input.run_id}`);
  }
  const time = (given?: string | null, known?: string) => given ? iso(instantOf(given, now)) : known ?? null;
  const content = {
    run_id: input.run_id,
    loop_id: loopId,
    machine: input.machine ?? loop?.machine ?? input.origin?.machine ?? run?.claimedBy ?? "",
    repo: input.repo ?? loop?.target.cwd ?? input.origin?.repo ?? "",
    task_ids: distinct("task_ids", input.task_ids),
    knowledge_ids: distinct("knowledge_ids", input.knowledge_ids),
    started_at: time(input.started_at, run?.startedAt),
    finished_at: time(input.finished_at, run?.finishedAt),
    status,
    exit_code: input.exit_code ?? run?.exitCode ?? null,
    summary: summaryOf(input, run),
    evidence_paths: distinct("evidence_paths", input.evidence_paths),
  };
  const digest = input.digest_id ?? `sha256:${await canonicalHash(content)}`;
  return { ...content, digest_id: digest, created_at: createdAt ?? iso(now), updated_at: iso(now) };
}
