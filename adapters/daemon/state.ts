import { WorkerLocks } from "../worker/locks.ts";

/** What a daemon records of itself while it runs. */
export interface DaemonRecord {
  pid: number;
  startedAt: string;
  workerId: string;
  drainMs: number;
}

/** Whether a data directory has a daemon. */
export interface DaemonState extends Partial<DaemonRecord> {
  running: boolean;
  /** One died without cleaning up. */
  stale: boolean;
  host: string;
  logPath: string;
}

/** The daemon's files. None is `daemon.pid`, which belongs to a 0.4 daemon that may share the directory. */
export function daemonFiles(dataDir: string): { lock: string; record: string; log: string } {
  return { lock: `${dataDir}/scheduler.lock`, record: `${dataDir}/scheduler.json`, log: `${dataDir}/daemon.log` };
}

/** The locks of every worker beside the store in `dataDir`. */
export function workerLocks(dataDir: string): WorkerLocks {
  return new WorkerLocks(`${dataDir}/workers`);
}

/** Asks the daemon's worker lock, so that a reused pid is never taken for it. Creates nothing. */
export function daemonState(dataDir: string): DaemonState {
  const files = daemonFiles(dataDir);
  const place = { host: Deno.hostname(), logPath: files.log };
  let record: DaemonRecord;
  try {
    record = JSON.parse(Deno.readTextFileSync(files.record));
  } catch {
    return { running: false, stale: false, ...place };
  }
  const running = workerLocks(dataDir).stateOf(record.workerId) === "alive";
  return { running, stale: !running, ...running ? record : {}, ...place };
}
