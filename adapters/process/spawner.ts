import type { OutputChunk } from "../../core/output/limits.ts";
import { createFastSpawner } from "./fast_spawner.ts";
import { portableSpawner } from "./portable_spawner.ts";

/** How a process ended: with a code, or by a signal such as `SIGTERM`. */
export interface ExitStatus {
  exitCode?: number;
  signal?: string;
}

/** A process to start. `env` is its whole environment. */
export interface Command {
  argv: readonly string[];
  cwd?: string;
  env: Record<string, string>;
  /** Without it the process reads `/dev/null`. */
  stdin?: Uint8Array;
}

/** What a child reports, never before `spawn` has returned. None of these may throw. */
export interface ChildListener {
  /** `bytes` is valid only during the call. */
  onOutput(stream: OutputChunk["stream"], bytes: Uint8Array): void;
  /** Both streams have ended, which may be before or long after the exit. */
  onOutputEnd(): void;
  onExit(status: ExitStatus): void;
}

/** A started process, the leader of its own session. */
export interface Child {
  readonly pid: number;
  /** Reports output and an exit that have already happened but were not noticed yet. */
  catchUp(): void | Promise<void>;
  /** Stops reporting output. What descendants still write is discarded, and does not keep this process alive. */
  release(): void;
}

/** Starts processes. */
export interface Spawner {
  /** Throws a `LoopsError` that names the cause when the process cannot start. */
  spawn(command: Command, listener: ChildListener): Child;
  /** Like `spawn`, without holding up this thread; it starts nothing once aborted. Call its result at once. */
  spawnAside?(command: Command, signal: AbortSignal): Promise<(listener: ChildListener) => Child>;
}

let chosen: Spawner | undefined;

/** The fast spawner where the system supports it, else the portable one. */
export function defaultSpawner(): Spawner {
  return chosen ??= createFastSpawner() ?? portableSpawner;
}
