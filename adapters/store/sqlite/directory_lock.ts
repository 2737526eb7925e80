/**
 * Marks the store as in use until the result is closed, and waits while a restore is replacing it. The lock is on the
 * directory, because the file may be replaced or too damaged for SQLite to lock.
 */
export function shareStore(dataDir: string): Deno.FsFile {
  const directory = Deno.openSync(dataDir);
  directory.lockSync(false);
  return directory;
}

/** Keeps every other process off the store until the result is closed. Undefined if one is using it. */
export function tryOwnStore(dataDir: string): Deno.FsFile | undefined {
  const directory = Deno.openSync(dataDir);
  if (directory.tryLockSync(true)) return directory;
  directory.close();
}
