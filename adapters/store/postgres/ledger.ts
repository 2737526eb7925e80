import { type LedgerEntry, ledgerMismatch, pendingMigrations, withChecksums } from "../ledger.ts";
import { IDENTITY_MIGRATION, POSTGRES_MIGRATIONS } from "./migrations.ts";
import { type Connection, rowsOf, type Step } from "./pool.ts";

/** The table that records applied migrations. */
export const LEDGER = "public.open_loops_schema_migrations";

const PREDECESSOR_FIRST_ID = "0001_core_runtime";

/** The ledger's entries, or none if there is no ledger. `before` may take a role. */
export async function readLedger(connection: Connection, ...before: Step[]): Promise<LedgerEntry[]> {
  const [found] = await rowsOf(connection, ...before, [`SELECT WHERE to_regclass('${LEDGER}') IS NOT NULL`]);
  return found ? await rowsOf(connection, ...before, [`SELECT id, checksum FROM ${LEDGER} ORDER BY id`]) : [];
}

/** The migrations still to apply. Refuses a ledger that this build did not write. */
export async function pendingAfter(applied: readonly LedgerEntry[]) {
  if (applied.some(({ id }) => id === PREDECESSOR_FIRST_ID)) {
    throw ledgerMismatch(
      `it belongs to @hasna/loops 0.4 or 0.5 (its ledger has ${PREDECESSOR_FIRST_ID}); use a new database`,
    );
  }
  const known = await withChecksums(POSTGRES_MIGRATIONS);
  // The table keeps no order, and ids need not be applied in theirs.
  const place = ({ id }: LedgerEntry) => known.findIndex((migration) => migration.id === id);
  return pendingMigrations(known, applied.toSorted((a, b) => place(a) - place(b)));
}

/** Refuses a ledger that this build cannot work with. Only the identity migration may be pending, and only alone. */
export async function requireServable(applied: readonly LedgerEntry[]): Promise<void> {
  const next = (await pendingAfter(applied)).find(({ id }) => id !== IDENTITY_MIGRATION.id);
  if (next) throw ledgerMismatch(`migration "${next.id}" is pending; run "loops admin init"`);
}
