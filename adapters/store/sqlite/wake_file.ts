import { messageOf } from "../../../core/errors.ts";

/** Tells other processes of a commit by touching a file that they watch. It needs no pid and no socket. */
export class WakeFile {
  readonly #path: string;
  readonly #warn: (message: string) => void;
  readonly #listeners = new Set<() => void>();
  #watching = false;
  #watcher?: Deno.FsWatcher;

  constructor(path: string, warn: (message: string) => void) {
    this.#path = path;
    this.#warn = warn;
  }

  /** Wakes the listeners of this process and every other. */
  ring(): void {
    this.#notify();
    try {
      const seconds = Date.now() / 1000;
      Deno.utimeSync(this.#path, seconds, seconds);
    } catch {
      // The first watcher makes the file, so without it there is nobody to wake.
    }
  }

  listen(listener: () => void): () => void {
    if (!this.#watching) void this.#watch();
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  close(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
  }

  #notify(): void {
    for (const listener of this.#listeners) listener();
  }

  async #watch(): Promise<void> {
    this.#watching = true;
    try {
      Deno.openSync(this.#path, { append: true, create: true, mode: 0o600 }).close();
      for await (const _ of this.#watcher = Deno.watchFs(this.#path)) this.#notify();
    } catch (error) {
      this.#warn(
        `Cannot watch ${this.#path}, so changes by other processes may take seconds to show: ${messageOf(error)}`,
      );
    }
  }
}
