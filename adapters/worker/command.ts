import type { CommandTarget, Place } from "../../core/loops/target.ts";

const SHELL = "/bin/sh";

/** Runs `line` in the shell. `args` reach it as data, never as part of its text. */
export function shellArgv(line: string, args: readonly string[] = [], shell = SHELL): string[] {
  // Not every other shell knows "--".
  const start = shell === SHELL ? [shell, "-c", "--"] : [shell, "-c"];
  return args.length === 0 ? [...start, line] : [...start, `${line} "$@"`, shell, ...args];
}

/** The program and arguments of a command. */
export function argvOf({ command, args = [], shell }: CommandTarget, shellPath?: string): string[] {
  return shell ? shellArgv(command, args, shellPath) : [command, ...args];
}

/** Where a target's environment file is. */
function envFilePath({ envFile, cwd }: Place): string | undefined {
  return envFile && cwd && !envFile.startsWith("/") ? `${cwd}/${envFile}` : envFile;
}

/** A job's own variables: those of its file, read now, and over them those that it names itself. */
export async function ownVariables(place: Place): Promise<Record<string, string>> {
  const path = envFilePath(place);
  return { ...path ? await (await import("../process/env_file.ts")).readEnvFile(path) : {}, ...place.env };
}
