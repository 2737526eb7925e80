import type { DatabaseSync } from "node:sqlite";
import { quote } from "../../../core/errors.ts";
import { type LedgerEntry, ledgerMismatch, type Migration, pendingMigrations } from "../ledger.ts";
import { inTransaction } from "./transaction.ts";

type Checked = Migration & LedgerEntry;

const CREATE_LEDGER = `CREATE TABLE IF NOT EXISTS migration_ledger (
  position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, checksum TEXT NOT NULL, applied_at TEXT NOT NULL
) STRICT`;

function pendingIn(database: DatabaseSync, known: readonly Checked[]): Checked[] {
  const tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all();
  if (tables.length === 0) return [...known];
  if (!tables.some(({ name }) => name === "migration_ledger")) {
    throw ledgerMismatch("it has tables but no migration ledger");
  }
  const applied = database.prepare("SELECT id, checksum FROM migration_ledger ORDER BY position").all();
  const pending = pendingMigrations(known, applied as unknown as LedgerEntry[]);
  // The header counts the entries too, which tells a lost last entry from one that was never applied.
  if (pending[0] && database.prepare("PRAGMA user_version").get()!.user_version !== applied.length) {
    throw ledgerMismatch(`migration ${quote(pending[0].id)} is missing from its ledger`);
  }
  return pending;
}

/** Brings the schema up to date, all or nothing, or refuses a ledger that it does not know. */
export function migrate(database: DatabaseSync, known: readonly Checked[]): void {
  if (inTransaction(database, "DEFERRED", () => pendingIn(database, known)).length === 0) return;
  inTransaction(database, "IMMEDIATE", () => {
    // Another process may have been faster.
    const pending = pendingIn(database, known);
    database.exec(CREATE_LEDGER);
    for (const { id, sql, checksum } of pending) {
      database.exec(sql);
      database.prepare("INSERT INTO migration_ledger (id, checksum, applied_at) VALUES (?, ?, ?)")
        .run(id, checksum, new Date().toISOString());
    }
    database.exec(`PRAGMA user_version = ${known.length}`);
  });
}
