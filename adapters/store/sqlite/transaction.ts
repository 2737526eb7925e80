import type { DatabaseSync } from "node:sqlite";

/** Runs `work` in a transaction. `IMMEDIATE` takes the write lock first, since a reader that upgrades cannot wait for it. */
export function inTransaction<T>(database: DatabaseSync, mode: "IMMEDIATE" | "DEFERRED", work: () => T): T {
  database.exec(`BEGIN ${mode}`);
  try {
    const result = work();
    database.exec("COMMIT");
    return result;
  } catch (error) {
    // A full disk, for one, has already rolled it back.
    if (database.isTransaction) database.exec("ROLLBACK");
    throw error;
  }
}
