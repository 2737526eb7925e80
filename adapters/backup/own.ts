import { LoopsError } from "../../core/errors.ts";
import { daemonState } from "../daemon/state.ts";
import { sleep } from "../process/timer.ts";
import { tryOwnStore } from "../store/sqlite/directory_lock.ts";

/** Long enough for a command that is just passing to end. */
const LOCK_PATIENCE_MS = 2000;
const LOCK_RETRY_MS = 20;

/** Keeps every other process off the store until the result is closed, or says why it cannot do `action`. */
export async function ownStore(dataDir: string, action: string): Promise<Deno.FsFile> {
  for (const deadline = performance.now() + LOCK_PATIENCE_MS;; await sleep(LOCK_RETRY_MS)) {
    const lock = tryOwnStore(dataDir);
    if (lock) return lock;
    const { running, pid } = daemonState(dataDir);
    if (running) {
      const message = `Cannot ${action} while the daemon runs (pid ${pid}); run "loops daemon stop"`;
      throw new LoopsError("DAEMON_RUNNING", message);
    }
    if (performance.now() > deadline) {
      throw new LoopsError("STORE_IN_USE", `Cannot ${action}: another Loops process has the store open; stop it first`);
    }
  }
}
