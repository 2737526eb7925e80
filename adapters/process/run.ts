import { messageOf } from "../../core/errors.ts";
import { readProcess } from "./process_table.ts";
import {
  type Child,
  type ChildListener,
  type Command,
  defaultSpawner,
  type ExitStatus,
  type Spawner,
} from "./spawner.ts";
import { longTimeout } from "./timer.ts";
import { stopTree } from "./tree.ts";

const DEFAULT_GRACE_MS = 2000;
/** How long after the exit a descendant that holds the pipes, such as a `tee`, may still add output. */
const DRAIN_MS = 50;

/** A process to run, and its limits. */
export interface RunOptions extends Command {
  /** Must also be in `env` as `LOOPS_RUN_ID`, which is how descendants that left the session are found. */
  runId: string;
  timeoutMs?: number;
  /** The longest time without output. */
  idleTimeoutMs?: number;
  /** The time between TERM and KILL. */
  graceMs?: number;
  signal: AbortSignal;
  /** One of many that start together. Each then starts a little later, and all of them sooner. */
  inBurst?: boolean;
  /** Outside a burst, called before `runProcess` returns. `startTime` asks the system, and gives undefined after the exit. */
  onStart(process: { pid: number; startTime(): string | undefined }): void;
  /** `bytes` is valid only during the call. */
  onOutput: ChildListener["onOutput"];
  spawner?: Spawner;
}

/** How a run ended. A stopped process also has the code or signal that it ended with. */
export interface ProcessOutcome extends ExitStatus {
  ending: "exited" | "timed_out" | "idle" | "aborted" | "not_started";
  error?: string;
}

/** Starts a process and follows it to its end. Never rejects: a callback that throws aborts the run. */
export async function runProcess(options: RunOptions): Promise<ProcessOutcome> {
  const { signal, spawner = defaultSpawner() } = options;
  try {
    signal.throwIfAborted();
    const spawn = options.inBurst && spawner.spawnAside
      ? await spawner.spawnAside(options, signal)
      : (listener: ChildListener) => spawner.spawn(options, listener);
    return await new Promise((resolve) => new ProcessRun(options, spawn, resolve));
  } catch (error) {
    return signal.aborted ? { ending: "aborted" } : { ending: "not_started", error: messageOf(error) };
  }
}

class ProcessRun implements ChildListener {
  readonly #options: RunOptions;
  readonly #resolve: (outcome: ProcessOutcome) => void;
  readonly #child: Child;
  readonly #outcome: ProcessOutcome = { ending: "exited" };
  readonly #onAbort = (): void => void this.#stop("aborted");
  #phase: "running" | "stopping" | "draining" | "done" = "running";
  #exited = false;
  #outputEnded = false;
  #lastOutputAt = performance.now();
  #cancelTimeout?: () => void;
  #cancelIdle?: () => void;
  #cancelDrain?: () => void;

  constructor(
    options: RunOptions,
    spawn: (listener: ChildListener) => Child,
    resolve: (outcome: ProcessOutcome) => void,
  ) {
    this.#options = options;
    this.#resolve = resolve;
    this.#child = spawn(this);
    const { timeoutMs, idleTimeoutMs } = options;
    if (timeoutMs !== undefined) this.#cancelTimeout = longTimeout(() => this.#stop("timed_out"), timeoutMs);
    if (idleTimeoutMs !== undefined) this.#watchIdle(idleTimeoutMs);
    options.signal.addEventListener("abort", this.#onAbort);
    if (options.signal.aborted) queueMicrotask(this.#onAbort);
    this.#guard(() => options.onStart({ pid: this.#child.pid, startTime: () => this.#startTime() }));
  }

  onOutput(stream: "stdout" | "stderr", bytes: Uint8Array): void {
    this.#lastOutputAt = performance.now();
    this.#guard(() => this.#options.onOutput(stream, bytes));
  }

  onOutputEnd(): void {
    this.#outputEnded = true;
    if (this.#phase === "draining") this.#finish();
  }

  onExit(status: ExitStatus): void {
    this.#exited = true;
    if (this.#phase === "done") return;
    Object.assign(this.#outcome, status);
    if (this.#phase === "running") this.#drain();
  }

  #startTime(): string | undefined {
    try {
      return this.#exited ? undefined : readProcess(this.#child.pid)?.startTime;
    } catch {
      // The run id still finds the job.
      return undefined;
    }
  }

  #guard(callback: () => void): void {
    try {
      callback();
    } catch (error) {
      this.#outcome.error ??= messageOf(error);
      queueMicrotask(this.#onAbort);
    }
  }

  /** Timers fire first when this process wakes from a pause, so what the job did meanwhile is looked at before acting. */
  async #catchUp(): Promise<void> {
    try {
      await this.#child.catchUp();
    } catch {
      // Without a process table, the events seen so far have to do.
    }
  }

  #watchIdle(limitMs: number): void {
    const leftMs = (): number => this.#lastOutputAt + limitMs - performance.now();
    this.#cancelIdle = longTimeout(async () => {
      await this.#catchUp();
      if (this.#phase !== "running") return;
      if (leftMs() > 0) this.#watchIdle(limitMs);
      else await this.#stop("idle");
    }, leftMs());
  }

  async #stop(ending: ProcessOutcome["ending"]): Promise<void> {
    if (this.#phase !== "running") return;
    await this.#catchUp();
    if (this.#phase !== "running") return;
    this.#phase = "stopping";
    this.#outcome.ending = ending;
    const { runId, graceMs = DEFAULT_GRACE_MS } = this.#options;
    const gone = await stopTree({ runId, pid: this.#child.pid, startTime: this.#startTime() }, graceMs);
    if (!gone) this.#outcome.error ??= "Cannot stop the job: some of its processes are still running after SIGKILL";
    if (!this.#exited) await this.#catchUp();
    this.#drain();
  }

  #drain(): void {
    this.#phase = "draining";
    if (this.#outputEnded) return this.#finish();
    this.#cancelDrain = longTimeout(() => this.#catchUp().then(() => this.#finish()), DRAIN_MS);
  }

  #finish(): void {
    if (this.#phase === "done") return;
    this.#phase = "done";
    this.#cancelTimeout?.();
    this.#cancelIdle?.();
    this.#cancelDrain?.();
    this.#options.signal.removeEventListener("abort", this.#onAbort);
    this.#child.release();
    this.#resolve(this.#outcome);
  }
}
