import { randomHex } from "../../../core/ids.ts";
import type { Topic } from "../../../core/ports.ts";
import { openPool, type Pool, type Step } from "./pool.ts";

const CHANNEL = "open_loops_changes";
const PROBE_EVERY_MS = 10_000;
const RETRY_MS = 250;

interface Watcher {
  topics: readonly Topic[];
  listener(): void;
}

/** The step that tells every server of a change, once its transaction commits. */
export function notifyStep(tenantId: string, topics: Iterable<Topic>, origin = "-"): Step {
  return [`SELECT pg_notify('${CHANNEL}', $1)`, [`${origin} ${[...topics]} ${tenantId}`]];
}

/** Wakes this process's waiters after commits by any process, through one listening connection. */
export class Wakeups {
  readonly #origin = randomHex();
  /** By tenant. Those under `undefined` watch every tenant. */
  readonly #watchers = new Map<string | undefined, Set<Watcher>>();
  readonly #pool: Pool;
  #timer?: ReturnType<typeof setTimeout>;
  #state: "deaf" | "listening" | "closed" = "deaf";

  constructor(dsn: string, timeoutMs: number) {
    const events = {
      onnotify: (_channel: string, payload: string) => {
        const [origin, topics = "", ...tenantId] = payload.split(" ");
        if (origin !== this.#origin) this.ring(tenantId.join(" "), new Set(topics.split(",") as Topic[]));
      },
      onclose: () => this.#listenIn(RETRY_MS, "deaf"),
    };
    this.#pool = openPool(dsn, { timeoutMs, max: 1, max_lifetime: null, ...events });
  }

  /**
   * Listens, and goes on doing so until `close`. Repeating LISTEN is harmless, and finds a connection that has gone
   * silent, which the driver's own listener would not.
   */
  async listen(): Promise<void> {
    try {
      await this.#pool.unsafe(`LISTEN ${CHANNEL}`);
    } catch {
      return this.#listenIn(RETRY_MS, "deaf");
    }
    const missedSome = this.#state === "deaf";
    this.#listenIn(PROBE_EVERY_MS, "listening");
    if (missedSome) this.#watchers.forEach((watchers) => watchers.forEach(({ listener }) => listener()));
  }

  /** The steps that tell other processes of a commit. Follow it with `ring`, for this one. */
  announce(tenantId: string, topics: ReadonlySet<Topic>): Step[] {
    return topics.size > 0 ? [notifyStep(tenantId, topics, this.#origin)] : [];
  }

  ring(tenantId: string, changed: ReadonlySet<Topic>): void {
    for (const key of [tenantId, undefined]) {
      for (const { topics, listener } of [...this.#watchers.get(key) ?? []]) {
        if (topics.some((topic) => changed.has(topic))) listener();
      }
    }
  }

  watch(tenantId: string | undefined, topics: readonly Topic[], listener: () => void): () => void {
    const watcher = { topics, listener };
    const watchers = this.#watchers.get(tenantId) ?? new Set();
    this.#watchers.set(tenantId, watchers.add(watcher));
    return () => void (watchers.delete(watcher) && watchers.size === 0 && this.#watchers.delete(tenantId));
  }

  close(): Promise<void> {
    this.#state = "closed";
    clearTimeout(this.#timer);
    return this.#pool.end({ timeout: 0 });
  }

  #listenIn(ms: number, state: "deaf" | "listening"): void {
    if (this.#state === "closed") return;
    this.#state = state;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.listen(), ms);
  }
}
