import { messageOf } from "../../core/errors.ts";
import { formatDuration } from "../../core/schedules/duration.ts";
import type { Result, Task } from "../../core/work/protocol.ts";
import { readEnvFile } from "../process/env_file.ts";
import { type ProcessOutcome, type RunOptions, runProcess } from "../process/run.ts";
import { argvOf, envFilePath, shellArgv } from "./command.ts";
import type { JobEnvironment } from "./environment.ts";

/** How a task ended, apart from when. */
export type Ending = Omit<Result, "durationMs" | "agoMs">;

/** What a task's execution needs from the job that reports on it. */
export interface Execution extends Pick<RunOptions, "signal" | "onStart" | "onOutput"> {
  environment: JobEnvironment;
  /** Hears the job's own variables before any process starts, so that their secrets can be scrubbed. */
  onVariables(own: Record<string, string>): void;
}

function explained(outcome: ProcessOutcome, { timeoutMs, idleTimeoutMs }: Task["target"]): Ending {
  if (outcome.ending === "timed_out") return { error: `Timed out after ${formatDuration(timeoutMs!)}`, ...outcome };
  if (outcome.ending === "idle") return { error: `No output for ${formatDuration(idleTimeoutMs!)}`, ...outcome };
  return outcome;
}

/** Runs a task's condition, if it has one, and then its command, within one time limit. Never rejects. */
export async function executeTask(task: Task, { environment, onVariables, ...hooks }: Execution): Promise<Ending> {
  const { target, runId } = task;
  const deadline = performance.now() + (target.timeoutMs ?? Infinity);
  let own = target.env ?? {};
  const envFile = envFilePath(target);
  try {
    if (envFile) own = { ...await readEnvFile(envFile), ...own };
  } catch (error) {
    return { ending: "not_started", error: messageOf(error) };
  }
  onVariables(own);
  const env = environment.variablesFor(task, own);
  const run = async (argv: string[]): Promise<Ending> => {
    const timeoutMs = target.timeoutMs === null ? undefined : deadline - performance.now();
    const { cwd, idleTimeoutMs } = target;
    return explained(await runProcess({ ...hooks, argv, cwd, env, runId, timeoutMs, idleTimeoutMs }), target);
  };
  if (task.when) {
    const condition = await run(shellArgv(task.when));
    if (condition.ending !== "exited" || condition.exitCode !== 0) return { ...condition, inCondition: true };
  }
  return await run(argvOf(target));
}
