/** Backups load apart from the store, because their hashing would slow the start of every command. */
export { createBackup, keepBackup } from "./create.ts";
export { pruneBackups } from "./kept.ts";
export { restoreBackup } from "./restore.ts";
