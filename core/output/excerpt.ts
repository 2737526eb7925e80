import type { Store } from "../ports.ts";
import type { Run } from "../runs/run.ts";
import { type RunView, runView } from "../runs/view.ts";
import type { OutputChunk } from "./limits.ts";

/** Text shown inside a run holds this much of each end of a stream. `readOutput` has the exact bytes. */
const EXCERPT_END_BYTES = 32 * 1024;

async function excerpt(chunks: OutputChunk[], stream: OutputChunk["stream"], writtenBytes: number): Promise<string> {
  const whole = new Blob(chunks.filter((chunk) => chunk.stream === stream).map(({ bytes }) => bytes as BlobPart));
  if (writtenBytes <= 2 * EXCERPT_END_BYTES) return await whole.text();
  const head = whole.slice(0, EXCERPT_END_BYTES);
  const tail = whole.slice(Math.max(head.size, whole.size - EXCERPT_END_BYTES));
  return `${await head.text()}\n[truncated ${writtenBytes - head.size - tail.size} bytes]\n${await tail.text()}`;
}

/** A run's public form with its output as text. */
export async function withOutput(store: Store, run: Run): Promise<RunView> {
  const view = runView(run);
  if (run.startedAt === undefined) return view;
  if (run.flow) {
    const { summaryOf } = await import("../workflows/summary.ts");
    return { ...view, stdout: await summaryOf(store, run), stderr: "" };
  }
  const chunks = run.outputEnd ? await store.runs.output(run.id, 0, Infinity) : [];
  view.stdout = await excerpt(chunks, "stdout", run.stdoutBytes ?? 0);
  view.stderr = await excerpt(chunks, "stderr", run.stderrBytes ?? 0);
  return view;
}
