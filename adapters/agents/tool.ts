import { LoopsError, quote } from "../../core/errors.ts";
import { scrubText, secretValues } from "../../core/output/scrub.ts";
import { runProcess } from "../process/run.ts";

const MAX_OUTPUT_LENGTH = 1_000_000;

/** Runs a program that prepares or tidies up a run, and returns its output. Any failure is `PREFLIGHT_FAILED`. */
export async function runTool(
  argv: string[],
  env: Record<string, string>,
  timeoutMs: number,
  maxLength = MAX_OUTPUT_LENGTH,
): Promise<string> {
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  const output = { stdout: "", stderr: "" };
  // Under the run's own id, stopping the program would also stop the run's other processes.
  const runId = crypto.randomUUID();
  const { ending, exitCode, signal, error } = await runProcess({
    argv,
    env: { ...env, LOOPS_RUN_ID: runId },
    runId,
    timeoutMs,
    signal: new AbortController().signal,
    onStart() {},
    onOutput(stream, bytes) {
      if (output[stream].length < maxLength) output[stream] += decoders[stream].decode(bytes, { stream: true });
    },
  });
  if (ending === "exited" && exitCode === 0) return output.stdout;
  const how = ending === "timed_out" ? "timed out" : `ended with ${signal ?? `code ${exitCode}`}`;
  const said = scrubText(output.stderr.trim(), secretValues(env)).slice(0, 500);
  throw new LoopsError("PREFLIGHT_FAILED", error ?? `${quote(argv[0] ?? "")} ${how}${said && `: ${said}`}`);
}
