import { invalid, quote } from "../../core/errors.ts";
import type { Target } from "../../core/loops/target.ts";
import { argvOf, envFilePath } from "../worker/command.ts";

/** What is at a path, if this user can see anything there. */
export function statOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch {
    return undefined;
  }
}

/** Refuses a target whose directory or environment file is not there; with `program`, also one that could not start. */
export async function checkTarget(
  target: Target,
  program: boolean,
  workerVariables: Record<string, string>,
): Promise<void> {
  const { cwd } = target;
  if (cwd !== undefined && !cwd.startsWith("/")) {
    throw invalid(`Cannot run in ${quote(cwd)}: the directory must be an absolute path`);
  }
  if (cwd !== undefined && !statOf(cwd)?.isDirectory) {
    throw invalid(
      `Cannot run in ${quote(cwd)}: ${statOf(cwd) ? "it is not a directory" : "the directory does not exist"}`,
    );
  }
  const envFile = envFilePath(target);
  const fromFile = envFile ? await (await import("../process/env_file.ts")).readEnvFile(envFile) : {};
  if (!program) return;
  const { findProgram } = await import("../process/program.ts");
  const { JobEnvironment } = await import("../worker/environment.ts");
  const env = { PATH: new JobEnvironment(workerVariables, {}).pathFor(target), ...fromFile, ...target.env };
  findProgram({ argv: argvOf(target), cwd, env });
}
