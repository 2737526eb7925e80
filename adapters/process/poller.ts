import { checked, type Libc, O_CLOEXEC, O_NONBLOCK } from "./libc.ts";

const READABLE = 1, EPOLL_CTL_ADD = 1, EPOLL_CTL_DEL = 2;
/** `struct epoll_event` is packed on x86-64 only. Its data is the last two 32-bit words. */
const EVENT_WORDS = Deno.build.arch === "x86_64" ? 3 : 4;
const MAX_EVENTS = 64;
/** How long ready descriptors are served before timers and other work get a turn. */
const TURN_MS = 1;

/** Calls back while descriptors are readable. One thread sleeps for all of them, and none when nothing is watched. */
export class Poller {
  readonly #libc: Libc;
  readonly #epoll: number;
  readonly #wake: number;
  readonly #handlers = new Map<number, () => void>();
  readonly #change = new Int32Array(new ArrayBuffer(EVENT_WORDS * 4));
  readonly #events = new Int32Array(MAX_EVENTS * EVENT_WORDS);
  #state: "stopped" | "waiting" | "serving" = "stopped";

  constructor(libc: Libc) {
    this.#libc = libc;
    this.#epoll = checked(libc, libc.epoll_create1(O_CLOEXEC));
    this.#wake = checked(libc, libc.eventfd(0, O_CLOEXEC | O_NONBLOCK));
    this.#add(this.#wake);
  }

  /** `onReadable` must not block, and may be called when there is nothing to read. */
  watch(fd: number, onReadable: () => void): void {
    this.#add(fd);
    this.#handlers.set(fd, onReadable);
    if (this.#state === "stopped") this.#run();
  }

  /** Stops watching a descriptor and closes it. */
  close(fd: number): void {
    // Closing alone would leave it in the set while another process has a copy.
    this.#libc.epoll_ctl(this.#epoll, EPOLL_CTL_DEL, fd, null);
    this.#libc.close(fd);
    this.#handlers.delete(fd);
    // A wait that is left pending would keep the program from ending.
    if (this.#handlers.size === 0 && this.#state === "waiting") this.#libc.eventfd_write(this.#wake, 1n);
  }

  #add(fd: number): void {
    this.#change[0] = READABLE;
    this.#change[EVENT_WORDS - 2] = fd;
    checked(this.#libc, this.#libc.epoll_ctl(this.#epoll, EPOLL_CTL_ADD, fd, this.#change));
  }

  async #run(): Promise<void> {
    // The other thread only waits. Events are fetched on this one, so none is about a descriptor closed long ago.
    const request = new Int32Array([this.#epoll, READABLE]);
    while (this.#handlers.size > 0) {
      this.#state = "waiting";
      await this.#libc.poll(request, 1n, -1);
      this.#state = "serving";
      const until = performance.now() + TURN_MS;
      while (this.#serve() > 0 && performance.now() < until);
    }
    this.#state = "stopped";
  }

  #serve(): number {
    const count = this.#libc.epoll_wait(this.#epoll, this.#events, MAX_EVENTS, 0);
    for (let index = 1; index <= count; index++) {
      const fd = this.#events[index * EVENT_WORDS - 2]!;
      if (fd === this.#wake) this.#libc.eventfd_read(fd, new Uint8Array(8));
      else this.#handlers.get(fd)?.();
    }
    return count;
  }
}
