const SYMBOLS = {
  __errno_location: { parameters: [], result: "pointer" },
  access: { parameters: ["buffer", "i32"], result: "i32" },
  close: { parameters: ["i32"], result: "i32" },
  epoll_create1: { parameters: ["i32"], result: "i32" },
  epoll_ctl: { parameters: ["i32", "i32", "i32", "buffer"], result: "i32" },
  epoll_wait: { parameters: ["i32", "buffer", "i32", "i32"], result: "i32" },
  eventfd: { parameters: ["u32", "i32"], result: "i32" },
  eventfd_read: { parameters: ["i32", "buffer"], result: "i32" },
  eventfd_write: { parameters: ["i32", "u64"], result: "i32" },
  fcntl: { parameters: ["i32", "i32", "i32"], result: "i32" },
  memfd_create: { parameters: ["buffer", "u32"], result: "i32" },
  pipe2: { parameters: ["buffer", "i32"], result: "i32" },
  poll: { parameters: ["buffer", "usize", "i32"], result: "i32", nonblocking: true },
  posix_spawn: { parameters: ["buffer", "buffer", "buffer", "buffer", "buffer", "buffer"], result: "i32" },
  posixSpawnAside: {
    name: "posix_spawn",
    parameters: ["buffer", "buffer", "buffer", "buffer", "buffer", "buffer"],
    result: "i32",
    nonblocking: true,
  },
  posix_spawn_file_actions_addchdir_np: { parameters: ["buffer", "buffer"], result: "i32" },
  posix_spawn_file_actions_addclosefrom_np: { parameters: ["buffer", "i32"], result: "i32" },
  posix_spawn_file_actions_adddup2: { parameters: ["buffer", "i32", "i32"], result: "i32" },
  posix_spawn_file_actions_addopen: { parameters: ["buffer", "i32", "buffer", "i32", "u32"], result: "i32" },
  posix_spawn_file_actions_destroy: { parameters: ["buffer"], result: "i32" },
  posix_spawn_file_actions_init: { parameters: ["buffer"], result: "i32" },
  posix_spawnattr_init: { parameters: ["buffer"], result: "i32" },
  posix_spawnattr_setflags: { parameters: ["buffer", "i16"], result: "i32" },
  posix_spawnattr_setsigdefault: { parameters: ["buffer", "buffer"], result: "i32" },
  posix_spawnattr_setsigmask: { parameters: ["buffer", "buffer"], result: "i32" },
  // These two return ssize_t, which Linux keeps below 2^31; an i32 spares a BigInt for each call.
  pwrite: { parameters: ["i32", "buffer", "usize", "i64"], result: "i32" },
  read: { parameters: ["i32", "buffer", "usize"], result: "i32" },
  sigabbrev_np: { parameters: ["i32"], result: "pointer" },
  sigaction: { parameters: ["i32", "buffer", "buffer"], result: "i32" },
  strerror: { parameters: ["i32"], result: "pointer" },
  syscall: { parameters: ["i64", "i64", "i64"], result: "i32" },
  waitpid: { parameters: ["i32", "buffer", "i32"], result: "i32" },
} as const;

/** The functions of glibc that the fast spawner calls. */
export type Libc = Deno.DynamicLibrary<typeof SYMBOLS>["symbols"];

/** Flags with the same value on x86-64 and AArch64. */
export const O_CLOEXEC = 0o2000000, O_NONBLOCK = 0o4000;

const SYS_PIDFD_OPEN = 434n;
const encoder = new TextEncoder();

/** Undefined without glibc 2.34 and Linux 5.3, or where a sandbox forbids FFI or pidfds. */
export function openLibc(): Libc | undefined {
  if (Deno.build.os !== "linux") return undefined;
  try {
    const libc = Deno.dlopen("libc.so.6", SYMBOLS).symbols;
    libc.close(openPidfd(libc, Deno.pid));
    return libc;
  } catch {
    return undefined;
  }
}

/** A descriptor that becomes readable when the process exits. */
export function openPidfd(libc: Libc, pid: number): number {
  return checked(libc, libc.syscall(SYS_PIDFD_OPEN, BigInt(pid), 0n));
}

/** Passes on the result of a call, or throws what `errno` says about its failure. */
export function checked(libc: Libc, result: number): number {
  if (result >= 0) return result;
  throw new Error(describeErrno(libc, new Deno.UnsafePointerView(libc.__errno_location()!).getInt32()));
}

/** The system's words for an error number. */
export function describeErrno(libc: Libc, errno: number): string {
  return Deno.UnsafePointerView.getCString(libc.strerror(errno)!);
}

/** Text as C expects it. */
export function cString(text: string): Uint8Array<ArrayBuffer> {
  return encoder.encode(`${text}\0`);
}

/** Reusable memory for a `char *[]` and its strings, since allocating it costs more than filling it. */
export class CStringArray {
  #bytes = new Uint8Array(0);
  #address = 0;

  /** The result is valid until the next call. No string may contain NUL. */
  fill(strings: readonly string[]): Uint8Array<ArrayBuffer> {
    const text = `${strings.join("\0")}\0`;
    const tableBytes = (strings.length + 1) * 8;
    const neededBytes = tableBytes + text.length * 3;
    if (neededBytes > this.#bytes.length) {
      this.#bytes = new Uint8Array(new ArrayBuffer(neededBytes * 2));
      this.#address = Number(Deno.UnsafePointer.value(Deno.UnsafePointer.of(this.#bytes)));
    }
    const bytes = this.#bytes;
    const isAscii = encoder.encodeInto(text, bytes.subarray(tableBytes)).written === text.length;
    const table = new Uint32Array(bytes.buffer, 0, tableBytes / 4).fill(0);
    let offset = tableBytes;
    for (let index = 0; index < strings.length; index++) {
      table[index * 2] = this.#address + offset;
      table[index * 2 + 1] = (this.#address + offset) / 2 ** 32;
      offset = (isAscii ? offset + strings[index]!.length : bytes.indexOf(0, offset)) + 1;
    }
    return bytes;
  }
}
