import { dirname } from "node:path";
import { invalid, LoopsError, messageOf, quote } from "../../core/errors.ts";
import { randomHex } from "../../core/ids.ts";
import { shareStore } from "../store/sqlite/directory_lock.ts";
import { storePath } from "../store/sqlite/open.ts";
import { type CopyOptions, copyToBackup, type Proof } from "./copy.ts";
import { discard, exists, PARTIAL, publish } from "./files.ts";
import { keptPath } from "./kept.ts";

/** A backup whose restore has been rehearsed. */
export interface Backup extends Proof {
  path: string;
  bytes: number;
}

function refuseToReplace(path: string): void {
  if (exists(path)) throw new LoopsError("BACKUP_EXISTS", `Cannot back up to ${quote(path)}: it already exists`);
}

/** Writes a verified backup of the store in `dataDir` to a new file. It changes nothing, not even an old schema. */
export function createBackup(dataDir: string, path: string, options: CopyOptions): Backup {
  const store = storePath(dataDir);
  if (!exists(store)) throw new LoopsError("STORE_NOT_FOUND", `Cannot back up ${store}: it does not exist`);
  refuseToReplace(path);
  if (!exists(dirname(path))) throw invalid(`Cannot back up to ${quote(path)}: its directory does not exist`);
  using _inUse = options.ownsStore ? undefined : shareStore(dataDir);
  const partial = `${path}.${randomHex().slice(0, 8)}${PARTIAL}`;
  try {
    const proof = copyToBackup(store, partial, options);
    refuseToReplace(path);
    publish(partial, path);
    return { path, bytes: Deno.statSync(path).size, ...proof };
  } catch (cause) {
    discard(partial);
    if (cause instanceof LoopsError) throw cause;
    throw new LoopsError("STORE_UNUSABLE", `Cannot back up ${store} to ${path}: ${messageOf(cause)}`, { cause });
  }
}

/** Like `createBackup`, into the data directory's `backups/`, before a change that `reason` names. */
export function keepBackup(dataDir: string, reason: string, options: CopyOptions): Backup {
  return createBackup(dataDir, keptPath(dataDir, reason), options);
}
