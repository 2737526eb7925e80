import { cString, CStringArray, describeErrno, type Libc } from "./libc.ts";
import { findProgram, MISSING_INTERPRETER } from "./program.ts";
import type { Command } from "./spawner.ts";

const SETSIGDEF = 0x04, SETSIGMASK = 0x08, SETSID = 0x80;
const ENOENT = 2, ENOEXEC = 8, F_OK = 0, X_OK = 1, O_RDWR = 2;
const SIGSET_BYTES = 128;
/** More than any of glibc's opaque spawn structures needs. */
const STRUCT_BYTES = 512;
const DEV_NULL = cString("/dev/null");

/** Descriptors for standard input, output and error. A missing one is `/dev/null`. */
export type Stdio = readonly [number | undefined, number | undefined, number | undefined];

type SpawnArguments = Parameters<Libc["posix_spawn"]>;

/** Starts processes in new sessions without copying this process's memory. */
export class PosixSpawn {
  readonly #libc: Libc;
  readonly #attributes = new Uint8Array(new ArrayBuffer(STRUCT_BYTES));
  readonly #actions = new Uint8Array(new ArrayBuffer(STRUCT_BYTES));
  readonly #pid = new Int32Array(new ArrayBuffer(4));
  readonly #path = new Uint8Array(4096);
  readonly #encoder = new TextEncoder();
  readonly #argv = new CStringArray();
  readonly #env = new CStringArray();

  constructor(libc: Libc) {
    this.#libc = libc;
    libc.posix_spawnattr_init(this.#attributes);
    libc.posix_spawnattr_setflags(this.#attributes, SETSID | SETSIGDEF | SETSIGMASK);
    // sigfillset would leave out glibc's two private signals, which the child would then ignore.
    libc.posix_spawnattr_setsigdefault(this.#attributes, new Uint8Array(SIGSET_BYTES).fill(0xff));
    libc.posix_spawnattr_setsigmask(this.#attributes, new Uint8Array(SIGSET_BYTES));
  }

  /** Returns the pid, once the program has replaced the child. */
  start(command: Command, stdio: Stdio): number {
    const launch = this.#prepare(command, stdio);
    return launch.conclude(launch.errno || this.#libc.posix_spawn(...launch.args));
  }

  /** Like `start`, while another thread does the waiting. The launcher is in use until it settles. */
  async startAside(command: Command, stdio: Stdio): Promise<number> {
    const launch = this.#prepare(command, stdio);
    return launch.conclude(launch.errno || await this.#libc.posixSpawnAside(...launch.args));
  }

  #prepare(command: Command, stdio: Stdio): { errno: number; args: SpawnArguments; conclude(errno: number): number } {
    const libc = this.#libc, actions = this.#actions;
    // Directories pass the first test, and only they pass the second.
    const program = findProgram(command, (path) => this.#allows(path, X_OK) && !this.#allows(`${path}/`, F_OK));
    const env = this.#env.fill(Object.keys(command.env).map((name) => `${name}=${command.env[name]}`));
    const argsFor = (
      path: string,
      argv: readonly string[],
    ): SpawnArguments => [this.#pid, cString(path), actions, this.#attributes, this.#argv.fill(argv), env];
    const conclude = (errno: number): number => {
      // Like a shell, take a file without a #! line for a shell script.
      if (errno === ENOEXEC) {
        errno = libc.posix_spawn(...argsFor("/bin/sh", ["/bin/sh", program, ...command.argv.slice(1)]));
      }
      libc.posix_spawn_file_actions_destroy(actions);
      if (errno !== 0) throw new Error(errno === ENOENT ? MISSING_INTERPRETER : describeErrno(libc, errno));
      return this.#pid[0]!;
    };
    libc.posix_spawn_file_actions_init(actions);
    return { errno: this.#addActions(command.cwd, stdio), args: argsFor(program, command.argv), conclude };
  }

  #addActions(cwd: string | undefined, stdio: Stdio): number {
    const libc = this.#libc, actions = this.#actions;
    let errno = cwd === undefined ? 0 : libc.posix_spawn_file_actions_addchdir_np(actions, cString(cwd));
    stdio.forEach((fd, target) => {
      errno ||= fd === undefined
        ? libc.posix_spawn_file_actions_addopen(actions, target, DEV_NULL, O_RDWR, 0)
        : libc.posix_spawn_file_actions_adddup2(actions, fd, target);
    });
    return errno || libc.posix_spawn_file_actions_addclosefrom_np(actions, stdio.length);
  }

  #allows(path: string, mode: number): boolean {
    const fits = this.#encoder.encodeInto(`${path}\0`, this.#path).read > path.length;
    return fits && this.#libc.access(this.#path, mode) === 0;
  }
}
