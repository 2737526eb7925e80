import { DatabaseSync } from "node:sqlite";
import { invalid, isLoopsError, LoopsError, messageOf, quote } from "../../core/errors.ts";
import { type Arrival, receiveRestored } from "../../core/loops/restored.ts";
import { systemClock } from "../process/clock.ts";
import { fencePath } from "../store/sqlite/fence.ts";
import { makeDataDir, openSqliteStore, storePath } from "../store/sqlite/open.ts";
import { copyFromBackup, type CopyOptions, type Proof } from "./copy.ts";
import { discard, discardDurably, exists, PARTIAL, publish } from "./files.ts";
import { keptPath } from "./kept.ts";
import { ownStore } from "./own.ts";

/** How a backup is restored. */
export interface RestoreOptions extends CopyOptions {
  /** Resumes, from now, the loops that were active. */
  activate: boolean;
  warn(message: string): void;
}

/** What was restored. */
export interface Restored extends Proof, Arrival {
  /** Where the store that was replaced is kept, if there was one. */
  backupPath: string | null;
}

function unpack(backup: string, store: string, options: CopyOptions): Proof {
  try {
    return copyFromBackup(backup, store, options);
  } catch (cause) {
    const code = isLoopsError(cause) ? cause.code : "STORE_UNUSABLE";
    const reason = messageOf(cause).replace(/^Cannot use the store: /, "");
    throw new LoopsError(code, `Cannot restore ${quote(backup)}: ${reason}`, { cause });
  }
}

/** Upgrades the new store's schema and holds its loops, before any scheduler can see it. */
async function receive(staging: string, { activate, warn }: RestoreOptions): Promise<Arrival> {
  const { store, close } = await openSqliteStore(staging, () => {});
  try {
    return await receiveRestored({ store, clock: systemClock, warn, actor: { id: "owner" } }, { activate });
  } finally {
    close();
  }
}

/** Copies the files as they are, since a store that needs restoring may be past reading. */
function keepReplaced(dataDir: string): string {
  const store = storePath(dataDir);
  const kept = keptPath(dataDir, "replaced");
  const keep = (suffix: string) => {
    Deno.copyFileSync(store + suffix, kept + PARTIAL);
    publish(kept + PARTIAL, kept + suffix);
  };
  if (exists(`${store}-wal`)) keep("-wal");
  keep("");
  return kept;
}

/** A log that a crash left must not be applied to the new file. Folded in, it also survives a crash of the restore. */
function retireLog(store: string): void {
  let database: DatabaseSync | undefined;
  try {
    database = exists(store) ? new DatabaseSync(store) : undefined;
    database?.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  } catch {
    // The store is damaged, and its log has been kept with it.
  } finally {
    database?.close();
  }
  for (const suffix of ["-wal", "-shm", "-journal"]) discard(store + suffix);
}

/** Replaces the store in `dataDir` with a backup, in one step and only once that is verified. */
export async function restoreBackup(dataDir: string, backup: string, options: RestoreOptions): Promise<Restored> {
  if (!exists(backup)) throw new LoopsError("STORE_NOT_FOUND", `Cannot restore ${quote(backup)}: it does not exist`);
  if (!Deno.statSync(backup).isFile) throw invalid(`Cannot restore ${quote(backup)}: it is not a file`);
  makeDataDir(dataDir);
  using _alone = await ownStore(dataDir, "restore");
  const wasFenced = exists(fencePath(dataDir));
  if (wasFenced && options.activate) {
    const advice = 'restore without --activate, and run "loops activate" once no server has them';
    throw new LoopsError("STORE_TRANSFERRED", `Cannot activate loops that were moved to a server: ${advice}`);
  }
  const [store, staging] = [storePath(dataDir), `${dataDir}/restore${PARTIAL}`];
  discard(staging);
  try {
    makeDataDir(staging);
    const proof = unpack(backup, storePath(staging), options);
    options.progress?.("Holding the loops");
    const arrival = await receive(staging, options);
    // Closing folds the log in, but does not say if it could not.
    if (exists(`${storePath(staging)}-wal`)) throw new LoopsError("STORE_UNUSABLE", `Cannot write to ${staging}`);
    options.progress?.("Keeping the store that is replaced");
    const backupPath = exists(store) ? keepReplaced(dataDir) : null;
    retireLog(store);
    publish(storePath(staging), store);
    if (wasFenced) {
      discardDurably(fencePath(dataDir));
      options.warn("The store had been moved to a server, which this restore has not stopped");
    }
    return { backupPath, ...arrival, ...proof };
  } finally {
    discard(staging);
  }
}
