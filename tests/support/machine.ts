import { existsSync, readFileSync } from "node:fs";
import { type Embedded, openEmbedded } from "../../adapters/embedded/open.ts";
import { Cli, type CliOptions, eventually } from "./cli.ts";

/** A field of `/proc/PID/status`, or nothing once the process is gone. */
export function processStatus(pid: number, field: string): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/status`, "utf8").match(new RegExp(`^${field}:\\s*(\\S+)`, "m"))?.[1];
  } catch {
    return undefined;
  }
}

/** A zombie counts as dead: it only waits for a parent that may never come. */
export function isAlive(pid: number): boolean {
  return !["Z", "X", undefined].includes(processStatus(pid, "State"));
}

/** The executable with a daemon, and a cheap view of their store. */
export class Machine extends Cli {
  #embedded?: Promise<Embedded>;

  /** The application in the test's own process. */
  async app() {
    return (await (this.#embedded ??= openEmbedded({ dataDir: this.dataDir, env: this.env, warn: console.warn }))).app;
  }

  /** Starts a daemon in the background and returns its pid. */
  async startDaemon(flags: string[] = [], options?: CliOptions): Promise<number> {
    return (await this.json(["daemon", "start", ...flags], options)).pid;
  }

  /** A loop's runs, oldest first. */
  async runs(loopId: string) {
    return (await (await this.app()).listRuns({ loopId, limit: 1000 })).runs.reverse();
  }

  /** Waits for a loop to have a run with this status, and returns the first. */
  untilRun(loopId: string, status: string) {
    return eventually(
      `a ${status} run of ${loopId}`,
      async () => (await this.runs(loopId)).find((run) => run.status === status),
    );
  }

  /** The whole lines that jobs have written to a file in the scratch directory. */
  lines(name: string): string[] {
    const path = `${this.dir}/${name}`;
    return existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  }

  /** Waits for jobs to have written `count` pids to the file `pids`. */
  async untilPids(count: number): Promise<number[]> {
    await eventually(`${count} processes to start`, () => this.lines("pids").length >= count);
    return this.lines("pids").slice(0, count).map(Number);
  }

  touch(name: string): void {
    Deno.writeTextFileSync(`${this.dir}/${name}`, "");
  }

  override async [Symbol.asyncDispose](): Promise<void> {
    await (await this.#embedded)?.close();
    await super[Symbol.asyncDispose]();
  }
}
