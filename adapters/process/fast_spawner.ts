import { isLoopsError, messageOf } from "../../core/errors.ts";
import { checked, cString, type Libc, O_CLOEXEC, O_NONBLOCK, openLibc, openPidfd } from "./libc.ts";
import { Poller } from "./poller.ts";
import { PosixSpawn, type Stdio } from "./posix_spawn.ts";
import { checkCommand, startError } from "./program.ts";
import type { Child, ChildListener, Command, ExitStatus, Spawner } from "./spawner.ts";

const F_SETFL = 4, WNOHANG = 1, MFD_CLOEXEC = 1, SIGCHLD = 17, SIG_IGN = 1n;
/** The most that an unprivileged process can make a pipe hold, so one read empties it. */
const READ_BYTES = 1024 * 1024;
const READ_SIZE = BigInt(READ_BYTES);
/** Reads until the last writer is gone. It is put in the background so that it is not our child. */
const DISCARD: Command = { argv: ["/bin/sh", "-c", "exec 3<&0; cat <&3 &"], cwd: "/", env: {} };

/** Enough to keep the cores busy while this thread works. Each takes a thread from Deno's pool. */
const STARTS_AT_ONCE = 4;

/** A process on its way, with the descriptors that we keep and those that it gets. */
interface Launch {
  command: Command;
  pid?: number;
  ours: number[];
  theirs: number[];
}

/** A spawner built on `posix_spawn`, pidfds and epoll, or undefined where those are missing. */
export function createFastSpawner(): Spawner | undefined {
  const libc = openLibc();
  return libc && new FastSpawner(libc);
}

class FastSpawner implements Spawner {
  readonly #libc: Libc;
  readonly #poller: Poller;
  readonly #launcher: PosixSpawn;
  readonly #idle: PosixSpawn[];
  readonly #waiting: ((launcher: PosixSpawn) => void)[] = [];
  readonly #buffer = new Uint8Array(READ_BYTES);
  readonly #results = new Int32Array(new ArrayBuffer(8));

  constructor(libc: Libc) {
    this.#libc = libc;
    this.#poller = new Poller(libc);
    this.#launcher = new PosixSpawn(libc);
    this.#idle = Array.from({ length: STARTS_AT_ONCE }, () => new PosixSpawn(libc));
    // If whoever started us ignored SIGCHLD, the kernel would throw exit statuses away.
    const action = new BigUint64Array(32);
    libc.sigaction(SIGCHLD, null, action);
    if (action[0] === SIG_IGN) libc.sigaction(SIGCHLD, action.fill(0n), null);
  }

  spawn(command: Command, listener: ChildListener): Child {
    checkCommand(command);
    const launch: Launch = { command, ours: [], theirs: [] };
    try {
      launch.pid = this.#launcher.start(command, this.#openStdio(launch));
    } catch (error) {
      throw this.#abandon(launch, error);
    }
    return this.#adopt(launch, listener);
  }

  async spawnAside(command: Command, signal: AbortSignal): Promise<(listener: ChildListener) => Child> {
    checkCommand(command);
    const launcher = this.#idle.pop() ?? await new Promise<PosixSpawn>((resolve) => this.#waiting.push(resolve));
    const launch: Launch = { command, ours: [], theirs: [] };
    try {
      signal.throwIfAborted();
      launch.pid = await launcher.startAside(command, this.#openStdio(launch));
      return (listener) => this.#adopt(launch, listener);
    } catch (error) {
      throw this.#abandon(launch, error);
    } finally {
      const next = this.#waiting.shift();
      if (next) next(launcher);
      else this.#idle.push(launcher);
    }
  }

  #openStdio({ command, ours, theirs }: Launch): Stdio {
    const stdin = command.stdin && this.#openInput(command.stdin, theirs);
    return [stdin, this.#openPipe(ours, theirs), this.#openPipe(ours, theirs)];
  }

  #adopt(launch: Launch, listener: ChildListener): Child {
    const { pid, ours, theirs } = launch;
    for (const fd of theirs.splice(0)) this.#libc.close(fd);
    try {
      ours.push(openPidfd(this.#libc, pid!));
      return this.#follow(pid!, ours as [number, number, number], listener);
    } catch (error) {
      throw this.#abandon(launch, error);
    }
  }

  /** Undoes what there is of a launch, and returns the error to report. */
  #abandon({ command, pid, ours, theirs }: Launch, error: unknown): Error {
    for (const fd of theirs) this.#libc.close(fd);
    for (const fd of ours) this.#poller.close(fd);
    if (pid !== undefined) {
      Deno.kill(-pid, "SIGKILL");
      this.#libc.waitpid(pid, null, 0);
    }
    return isLoopsError(error) ? error : startError(command, messageOf(error));
  }

  /** A file in memory, which unlike a pipe cannot fill up or break. */
  #openInput(bytes: Uint8Array, theirs: number[]): number {
    const libc = this.#libc;
    const fd = checked(libc, libc.memfd_create(cString("stdin"), MFD_CLOEXEC));
    theirs.push(fd);
    for (let offset = 0; offset < bytes.length;) {
      const rest = bytes.subarray(offset) as Uint8Array<ArrayBuffer>;
      offset += checked(libc, libc.pwrite(fd, rest, BigInt(rest.length), BigInt(offset)));
    }
    return fd;
  }

  /** Returns the end that the child writes to. */
  #openPipe(ours: number[], theirs: number[]): number {
    checked(this.#libc, this.#libc.pipe2(this.#results, O_CLOEXEC));
    const readEnd = this.#results[0]!, writeEnd = this.#results[1]!;
    ours.push(readEnd);
    theirs.push(writeEnd);
    this.#libc.fcntl(readEnd, F_SETFL, O_NONBLOCK);
    return writeEnd;
  }

  #follow(pid: number, [stdout, stderr, pidfd]: [number, number, number], listener: ChildListener): Child {
    const pipes = new Set([stdout, stderr]);
    let exited = false;
    const read = (fd: number): void => {
      const count = this.#libc.read(fd, this.#buffer, READ_SIZE);
      if (count > 0) listener.onOutput(fd === stdout ? "stdout" : "stderr", this.#buffer.subarray(0, count));
      if (count !== 0) return;
      pipes.delete(fd);
      this.#poller.close(fd);
      if (pipes.size === 0) listener.onOutputEnd();
    };
    const reap = (): void => {
      const reaped = exited ? 0 : this.#libc.waitpid(pid, this.#results, WNOHANG);
      if (reaped === 0) return;
      exited = true;
      this.#poller.close(pidfd);
      listener.onExit(reaped === pid ? this.#decodeStatus(this.#results[0]!) : {});
    };
    for (const fd of pipes) this.#poller.watch(fd, () => read(fd));
    this.#poller.watch(pidfd, reap);
    return {
      pid,
      catchUp: (): void => {
        pipes.forEach(read);
        reap();
      },
      release: (): void => {
        for (const fd of pipes) this.#discard(fd);
        pipes.clear();
      },
    };
  }

  /** Hands a pipe to a process of its own, so a job's background child can go on writing even after Loops ends. */
  #discard(fd: number): void {
    try {
      if (this.#libc.read(fd, this.#buffer, READ_SIZE) === 0) return;
      this.#libc.fcntl(fd, F_SETFL, 0);
      const pid = this.#launcher.start(DISCARD, [fd, undefined, undefined]);
      const pidfd = openPidfd(this.#libc, pid);
      this.#poller.watch(pidfd, () => this.#libc.waitpid(pid, null, WNOHANG) !== 0 && this.#poller.close(pidfd));
    } catch {
      // Out of processes or descriptors: the writer sees a closed pipe, and the run's result still stands.
    } finally {
      this.#poller.close(fd);
    }
  }

  #decodeStatus(status: number): ExitStatus {
    const signal = status & 0x7f;
    if (signal === 0) return { exitCode: (status >> 8) & 0xff };
    const name = this.#libc.sigabbrev_np(signal);
    return { signal: `SIG${name ? Deno.UnsafePointerView.getCString(name) : signal}` };
  }
}
