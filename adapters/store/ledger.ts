import { sha256 } from "../../core/canonical.ts";
import { LoopsError, quote } from "../../core/errors.ts";

/** One step of a schema. Once released, its text never changes. */
export interface Migration {
  id: string;
  sql: string;
}

/** What a ledger records of an applied migration. */
export interface LedgerEntry {
  id: string;
  checksum: string;
}

/** Adds each migration's checksum, which line endings and outer blank space do not affect. */
export function withChecksums<M extends Migration>(migrations: readonly M[]): Promise<(M & LedgerEntry)[]> {
  return Promise.all(migrations.map(async (migration) => ({
    ...migration,
    checksum: `sha256:${await sha256(migration.sql.replaceAll("\r\n", "\n").trim())}`,
  })));
}

/** The error for a ledger that this build cannot vouch for. */
export function ledgerMismatch(cause: string): LoopsError {
  return new LoopsError("MIGRATION_MISMATCH", `Cannot use the store: ${cause}`);
}

/** The migrations still to apply. Refuses a ledger that is not exactly the start of the known list. */
export function pendingMigrations<M extends LedgerEntry>(known: readonly M[], applied: readonly LedgerEntry[]): M[] {
  const unknown = applied.find(({ id }) => !known.some((migration) => migration.id === id));
  if (unknown) throw ledgerMismatch(`its migration ${quote(unknown.id)} is unknown to this version of Loops`);
  applied.forEach((entry, index) => {
    const { id, checksum } = known[index] ?? { id: entry.id };
    if (entry.id !== id) {
      const fault = applied.some((other) => other.id === id) ? "is out of order in" : "is missing from";
      throw ledgerMismatch(`migration ${quote(id)} ${fault} its ledger`);
    }
    if (entry.checksum !== checksum) throw ledgerMismatch(`migration ${quote(id)} was altered: its checksum differs`);
  });
  return known.slice(applied.length);
}
