import type { DatabaseSync } from "node:sqlite";
import { quote } from "../../../core/errors.ts";
import { type LedgerEntry, ledgerMismatch, type Migration, pendingMigrations } from "../ledger.ts";
import { inTransaction } from "./transaction.ts";

type Checked = Migration & LedgerEntry;

const CREATE_LEDGER = `CREATE TABLE IF NOT EXISTS migration_ledger (
  position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, checksum TEXT NOT NULL, applied_at TEXT NOT NULL
) STRICT`;

/** The entries of a store's ledger, in order. */
export function appliedIn(database: DatabaseSync): LedgerEntry[] {
  const rows = database.prepare("SELECT id, checksum FROM migration_ledger ORDER BY position").all();
  return rows.map((row) => ({ ...row as unknown as LedgerEntry }));
}

/** The migrations that a store lacks. Refuses a ledger that this build did not write. */
export function pendingIn<M extends LedgerEntry>(database: DatabaseSync, known: readonly M[]): M[] {
  const tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all();
  if (tables.length === 0) return [...known];
  if (!tables.some(({ name }) => name === "migration_ledger")) {
    throw ledgerMismatch("it has tables but no migration ledger");
  }
  const applied = appliedIn(database);
  const pending = pendingMigrations(known, applied);
  // The header counts the entries too, which tells a lost last entry from one that was never applied.
  if (pending[0] && database.prepare("PRAGMA user_version").get()!.user_version !== applied.length) {
    throw ledgerMismatch(`migration ${quote(pending[0].id)} is missing from its ledger`);
  }
  return pending;
}

function apply(database: DatabaseSync, pending: readonly Checked[], total: number): void {
  database.exec(CREATE_LEDGER);
  for (const { id, sql, checksum } of pending) {
    database.exec(sql);
    database.prepare("INSERT INTO migration_ledger (id, checksum, applied_at) VALUES (?, ?, ?)")
      .run(id, checksum, new Date().toISOString());
  }
  database.exec(`PRAGMA user_version = ${total}`);
}

/**
 * Brings the schema up to date, all or nothing, or refuses a ledger that it does not know. A store that has a schema
 * is backed up first, and the backup's path is the result.
 */
export async function migrate(
  database: DatabaseSync,
  known: readonly Checked[],
  dataDir: string,
): Promise<string | undefined> {
  const due = inTransaction(database, "DEFERRED", () => pendingIn(database, known)).length;
  if (due === 0) return undefined;
  const backups = due < known.length ? await import("../../backup/backup.bundle.ts") : undefined;
  let backupPath: string | undefined;
  try {
    inTransaction(database, "IMMEDIATE", () => {
      // Another process may have been faster. The write lock also keeps anything from being added after the backup.
      const pending = pendingIn(database, known);
      if (pending.length > 0) backupPath = backups?.keepBackup(dataDir, "upgrade", { known }).path;
      apply(database, pending, known.length);
    });
  } catch (error) {
    // Nothing has changed, and a service that keeps restarting must not fill the disk with copies.
    if (backupPath) Deno.removeSync(backupPath);
    throw error;
  }
  return backupPath;
}
