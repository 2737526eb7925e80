import { OUTPUT_HEAD_BYTES, OUTPUT_TAIL_BYTES } from "../output/limits.ts";
import { scrubText } from "../output/scrub.ts";
import { decodeChunk } from "../output/wire.ts";
import type { Change } from "../records.ts";
import type { Outcome, Run } from "../runs/run.ts";
import type { Report, Result } from "./protocol.ts";

/** `EX_TEMPFAIL`, by which a job says "try later". */
const EXIT_TRY_LATER = 75;

function verdict(run: Run, { ending, inCondition, exitCode, signal, error }: Result): Outcome {
  const subject = inCondition ? "The condition" : "The process";
  switch (ending) {
    case "timed_out":
    case "idle":
      return { status: "timed_out", error: error ?? `${subject} ran past its time limit` };
    case "not_started":
      return { status: "failed", error: error ?? `${subject} could not start` };
    case "aborted":
      return run.stopCause === undefined
        ? { status: "abandoned", error: error ?? "Its worker stopped it" }
        : { status: "cancelled", error: run.stopCause };
  }
  if (signal) return { status: "failed", error: `${subject} was killed by ${signal}` };
  const exited = `${subject} exited with code ${exitCode}`;
  if (inCondition) return { status: "skipped", reason: "condition", error: exited };
  if (exitCode === EXIT_TRY_LATER) return { status: "skipped", reason: "deferred", error: `${exited}: try later` };
  return exitCode === 0 ? { status: "succeeded" } : { status: "failed", error: exited };
}

/** What a process's ending means for its run. */
export function outcomeOf(run: Run, result: Result, now: number): Outcome {
  const outcome = verdict(run, result);
  outcome.error &&= scrubText(outcome.error);
  outcome.exitCode = result.exitCode;
  outcome.durationMs = result.durationMs;
  outcome.finishedAt = Math.max(run.startedAt ?? 0, now - result.agoMs);
  return outcome;
}

/** Whether a finished run was ended by this very result, whose reply must have been lost. */
export function repeats(run: Run, result: Result): boolean {
  if (run.durationMs !== result.durationMs || run.exitCode !== result.exitCode) return false;
  return result.ending === "aborted" || verdict(run, result).status === run.status;
}

/** The fields and output that a report adds to a running run. Output that is already stored is passed over. */
export function progressOf(run: Run, report: Report, now: number): { fields: Partial<Run>; changes: Change[] } {
  const fields: Partial<Run> = { leaseExpiresAt: now + run.leaseMs!, updatedAt: now };
  const changes: Change[] = [];
  if (report.process) [fields.pid, fields.processStartTime] = [report.process.pid, report.process.startTime];
  if (!report.output) return { fields, changes };
  let outputEnd = run.outputEnd ?? 0;
  for (const wire of report.output.chunks) {
    if (wire.offset < outputEnd) continue;
    const chunk = decodeChunk(wire);
    changes.push({ op: "appendOutput", runId: run.id, chunk });
    outputEnd = chunk.offset + chunk.bytes.length;
  }
  const endsBy = outputEnd - OUTPUT_TAIL_BYTES;
  if (endsBy > OUTPUT_HEAD_BYTES) {
    changes.push({ op: "trimOutput", runId: run.id, fromOffset: OUTPUT_HEAD_BYTES, endsBy });
  }
  const { stdoutBytes, stderrBytes } = report.output;
  return { fields: { ...fields, outputEnd, stdoutBytes, stderrBytes }, changes };
}
