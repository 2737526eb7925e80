import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { VARIABLES } from "../../../core/roles/variables.ts";
import { LoopsError } from "../../sdk/sdk.ts";
import { ambientEnv } from "./ambient.ts";
import { type Removed, removed } from "./removed.ts";

/** Each setting defaults to its variable. The signal asks the runner to drain and stop. */
export interface RunnerOptions {
  apiUrl?: string;
  apiKey?: string;
  runnerId?: string;
  idleExitAfterMs?: number;
  env?: Record<string, string>;
  signal?: AbortSignal;
}

type Answer = Promise<Record<string, unknown>>;

/** Runs `loops runner COMMAND --json` from this package, so that it works on Node too. */
function runner(command: string, options: RunnerOptions = {}): Answer {
  const { signal, idleExitAfterMs } = options;
  const env = { ...options.env ?? ambientEnv() };
  for (const name of ["apiUrl", "apiKey", "runnerId"] as const) if (options[name]) env[VARIABLES[name]] = options[name];
  const idle = command === "run" && idleExitAfterMs ? [`--idle-exit-after-ms=${idleExitAfterMs}`] : [];
  const loops = fileURLToPath(new URL("../bin/loops", import.meta.url));
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const stop = () => child.kill("SIGTERM");
    const child = execFile(
      loops,
      ["runner", command, "--json", ...idle],
      { env, maxBuffer: Infinity },
      (failure, out) => {
        signal?.removeEventListener("abort", stop);
        const answer = out.endsWith("}\n") ? JSON.parse(out) : undefined;
        if (answer?.error) reject(new LoopsError(answer.error.code, answer.error.message));
        else if (failure && !answer) reject(new LoopsError("ERROR", failure.message, { cause: failure }));
        else resolve(answer ?? { ok: true });
      },
    );
    signal?.addEventListener("abort", stop);
  });
}

/** @deprecated Use `loops runner run-once`. */
export const runRunnerOnce = (options?: RunnerOptions): Answer => runner("run-once", options);
/** @deprecated Use `loops runner`. */
export const runRunnerLoop = (options?: RunnerOptions): Answer => runner("run", options);
/** @deprecated Use `loops runner status`. */
export const runnerStatus = (options?: RunnerOptions): Answer => runner("status", options);

/** @deprecated */
export const main: Removed = removed("main", '"loops runner"');
