import { compact } from "../fields.ts";
import { withOutput } from "../output/excerpt.ts";
import type { Store } from "../ports.ts";
import type { Run } from "../runs/run.ts";
import { stepsOf } from "./runs.ts";
import { workflowRunView } from "./view.ts";

const EXCERPT_END_CHARS = 2048;

/** Steps share this much of each stream, so that the summary of a large workflow stays small. */
const ALL_EXCERPTS_CHARS = 64 * 1024;

function excerpt(text: string | undefined, endChars: number): string | undefined {
  if (text === undefined || text.length <= 2 * endChars) return text;
  return `${text.slice(0, endChars)}\n[truncated]\n${text.slice(-endChars)}`.toWellFormed();
}

/** What stands for the stdout of a workflow's run, which has no process of its own: how each step ended, as JSON. */
export async function summaryOf(store: Store, run: Run): Promise<string> {
  const all = await stepsOf(store, run);
  const endChars = Math.min(EXCERPT_END_CHARS, Math.ceil(ALL_EXCERPTS_CHARS / 2 / all.length));
  const steps = [];
  for (const { view: { stepId, status, exitCode, durationMs, error }, part, state } of all) {
    const output = part && await withOutput(store, part);
    steps.push(compact({
      stepId,
      status,
      exitCode,
      durationMs,
      error,
      blocked: state === "b",
      stdoutBytes: part?.stdoutBytes ?? 0,
      stderrBytes: part?.stderrBytes ?? 0,
      stdoutExcerpt: excerpt(output?.stdout, endChars),
      stderrExcerpt: excerpt(output?.stderr, endChars),
    }));
  }
  return JSON.stringify({ workflowRun: workflowRunView(run), steps }, null, 2);
}
