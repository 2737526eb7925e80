import { compact } from "../../core/fields.ts";
import { exists } from "../backup/files.ts";
import { daemonFiles, type DaemonRecord } from "../daemon/state.ts";

/** The record of a lease that ran out with its process, and is not carried over. */
export interface Disposal {
  lease: "daemon" | "worker";
  id: string;
  pid?: number;
  startedAt?: string;
  /** A file lock ends with its process and leaves no time, so this is when it was seen to be free. */
  observedExpiredAt: string;
  disposition: "intentionally volatile";
  evidence: string;
}

const EVIDENCE = "The transfer took the store's exclusive lock, which the holder would have shared if it were alive";

function lastDaemon(dataDir: string): Partial<DaemonRecord> | undefined {
  const { record } = daemonFiles(dataDir);
  return exists(record) ? JSON.parse(Deno.readTextFileSync(record) || "{}") : undefined;
}

/** The leases that dead processes have left in a data directory. Call it while owning the store. */
export function expiredLeases(dataDir: string): Disposal[] {
  const daemon = lastDaemon(dataDir);
  const workers = exists(`${dataDir}/workers`) ? [...Deno.readDirSync(`${dataDir}/workers`)] : [];
  const { workerId = "unknown", pid, startedAt } = daemon ?? {};
  const leases = [
    ...daemon ? [{ lease: "daemon", id: workerId, ...compact({ pid, startedAt }) } as const] : [],
    ...workers.filter(({ name }) => name !== workerId).map(({ name }) => ({ lease: "worker", id: name } as const)),
  ];
  const observedExpiredAt = new Date().toISOString();
  return leases.map((lease) => ({
    ...lease,
    observedExpiredAt,
    disposition: "intentionally volatile",
    evidence: EVIDENCE,
  }));
}
