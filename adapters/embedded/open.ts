import { createApplication, type LoopsApplication } from "../../core/application.ts";
import type { Clock, Context, InlineWorker } from "../../core/ports.ts";
import { daemonState, workerLocks } from "../daemon/state.ts";
import { systemClock } from "../process/clock.ts";
import { openSqliteStore } from "../store/sqlite/open.ts";
import type { Worker } from "../worker/worker.ts";

/** Where an embedded application keeps its data, and what its jobs inherit. */
export interface EmbeddedOptions {
  dataDir: string;
  env: Record<string, string>;
  warn(message: string): void;
  clock?: Clock;
}

/** The application over SQLite, in this process. */
export interface Embedded {
  app: LoopsApplication;
  dataDir: string;
  hasDaemon(): boolean;
  /** Damage in the store, in words. */
  checkIntegrity(): Promise<string[]>;
  /** Folds the write-ahead log into the main file. */
  checkpoint(): void;
  /** Stops the jobs that this process runs. */
  interrupt(): void;
  /** Waits for the jobs that this process runs. */
  idle(): Promise<unknown>;
  /** Waits for the jobs that this process runs, then closes the store. */
  close(): Promise<void>;
}

/** Opens the store in `dataDir`, creating it if need be. The process layer loads only when a call needs it. */
export async function openEmbedded(options: EmbeddedOptions): Promise<Embedded> {
  const { dataDir, warn, clock = systemClock } = options;
  const sqlite = await openSqliteStore(dataDir, warn);
  const working = new Map<Worker, Promise<unknown>>();
  const hasDaemon = (): boolean => daemonState(dataDir).running;
  const context: Context = {
    store: sqlite.store,
    clock,
    warn,
    actor: { id: "owner" },
    host: {
      hasDaemon,
      locateProject: async (path) => (await import("../routes/locate.ts")).locateProject(path),
      checkTarget: async (target, { program }) =>
        (await import("./check_target.ts")).checkTarget(target, program, options.env),
      async recover(): Promise<string[]> {
        const { recoverDeadWorkers } = await import("../worker/recover.ts");
        return recoverDeadWorkers(app, workerLocks(dataDir), { ownsAll: true });
      },
      deliverAlerts: async (): Promise<void> => (await import("./inline_worker.ts")).inlineCourier(app, options)(),
      openWorker: async (): Promise<InlineWorker> =>
        (await import("./inline_worker.ts")).inlineWorker(app, options, working),
    },
  };
  const app = createApplication(context);
  return {
    app,
    dataDir,
    hasDaemon,
    checkIntegrity: () => Promise.resolve().then(sqlite.checkIntegrity),
    checkpoint: sqlite.checkpoint,
    interrupt: () => working.forEach((_, worker) => worker.stop("Stopped because its process was interrupted")),
    idle: () => Promise.allSettled(working.values()),
    async close() {
      await Promise.allSettled(working.values());
      sqlite.close();
    },
  };
}
