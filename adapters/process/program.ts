import { LoopsError, quote } from "../../core/errors.ts";
import type { Command } from "./spawner.ts";
import { statOf } from "./stat.ts";

const DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin";

/** Refuses text that the kernel would cut short or misread. */
export function checkCommand(command: Command): void {
  if (!command.argv[0]) throw refusal(command, "the program name is empty");
  if (command.cwd?.includes("\0") || command.argv.some((argument) => argument.includes("\0"))) {
    throw refusal(command, "an argument or the working directory contains a NUL byte");
  }
  for (const name of Object.keys(command.env)) {
    if (name === "" || name.includes("=") || name.includes("\0") || command.env[name]?.includes("\0")) {
      throw refusal(command, `environment variable ${quote(name)} has an invalid name or contains a NUL byte`);
    }
  }
}

/** The absolute path of the program, found as a shell with the job's own `PATH` and directory would find it. */
export function findProgram(command: Command, isExecutable: (path: string) => boolean = isExecutableFile): string {
  const paths = candidates(command);
  const found = paths.find(isExecutable);
  if (found !== undefined) return found;
  const file = paths.find((path) => statOf(path)?.isFile);
  if (file !== undefined) throw startError(command, `${quote(file)} is not executable`);
  if (!command.argv[0]?.includes("/")) {
    throw startError(command, `program not found on PATH ${quote(command.env.PATH ?? DEFAULT_PATH)}`);
  }
  const [path = ""] = paths;
  throw startError(command, statOf(path) ? `${quote(path)} is not a file` : `program not found at ${quote(path)}`);
}

/** Why the kernel says "not found" about a program that exists. */
export const MISSING_INTERPRETER = "the interpreter on its #! line was not found, or that line ends in CRLF";

/** The error for a failed start. The system reports a bad directory as it does a bad program, so that is checked first. */
export function startError(command: Command, reason: string): LoopsError {
  const { cwd } = command;
  // Looking inside the directory also tests the permission to enter it.
  if (cwd === undefined || statOf(`${cwd}/.`)) return refusal(command, reason);
  const info = statOf(cwd);
  const fault = !info ? "does not exist" : info.isDirectory ? "cannot be entered" : "is not a directory";
  return refusal(command, `working directory ${quote(cwd)} ${fault}`);
}

function refusal(command: Command, reason: string): LoopsError {
  return new LoopsError("PREFLIGHT_FAILED", `Cannot start ${quote(command.argv[0] ?? "")}: ${reason}`);
}

function candidates({ argv: [program = ""], cwd = ".", env }: Command): string[] {
  const paths = program.includes("/")
    ? [program]
    : (env.PATH ?? DEFAULT_PATH).split(":").map((directory) => `${directory || "."}/${program}`);
  return paths.map((path) => {
    if (path.startsWith("/")) return path;
    return `${cwd.startsWith("/") ? cwd : `${Deno.cwd()}/${cwd}`}/${path}`.replaceAll("/./", "/");
  });
}

function isExecutableFile(path: string): boolean {
  const info = statOf(path);
  return info !== undefined && info.isFile && ((info.mode ?? 0) & 0o111) !== 0;
}
