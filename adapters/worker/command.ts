import type { Target } from "../../core/loops/target.ts";

const SHELL = "/bin/sh";

/** Runs `line` in the shell. `args` reach it as data, never as part of its text. */
export function shellArgv(line: string, args: readonly string[] = []): string[] {
  return args.length === 0 ? [SHELL, "-c", "--", line] : [SHELL, "-c", "--", `${line} "$@"`, SHELL, ...args];
}

/** The program and arguments of a command. */
export function argvOf({ command, args = [], shell }: Target): string[] {
  return shell ? shellArgv(command, args) : [command, ...args];
}

/** Where a target's environment file is. */
export function envFilePath({ envFile, cwd }: Target): string | undefined {
  return envFile && cwd && !envFile.startsWith("/") ? `${cwd}/${envFile}` : envFile;
}
