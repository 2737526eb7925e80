import { quote } from "../../core/errors.ts";
import { type LedgerEntry, ledgerMismatch } from "../store/ledger.ts";
import { LEDGER, pendingAfter, readLedger } from "../store/postgres/ledger.ts";
import type { Phase } from "../store/postgres/migrations.ts";
import { assume, type Connection, ROLES, rowsOf, type Step } from "../store/postgres/pool.ts";
import { prepareRoles } from "./roles.ts";
import { asMigrator, runScript } from "./session.ts";

const CREATE_LEDGER = `
  CREATE TABLE IF NOT EXISTS ${LEDGER} (
    id TEXT PRIMARY KEY, checksum TEXT NOT NULL, applied_at TIMESTAMPTZ NOT NULL DEFAULT clock_timestamp()
  );
  GRANT SELECT, INSERT ON ${LEDGER} TO ${ROLES.migrator};
  GRANT SELECT ON ${LEDGER} TO ${ROLES.runtime}`;

const FOREIGN_TABLE = `
  SELECT oid::regclass::text AS name FROM pg_class
  WHERE relkind IN ('r', 'p') AND relnamespace = 'public'::regnamespace
    AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e')
  ORDER BY relname LIMIT 1`;

/** The step that returns to the login's own rights. */
const AS_LOGIN: Step = ["SET LOCAL ROLE NONE"];

/** How far to migrate. */
export interface MigrateOptions {
  dryRun?: boolean;
  enforceTenancy?: boolean;
}

/** The ids of the migrations that were applied, or would be, and of those that a later phase holds. */
export interface MigrateResult {
  applied: string[];
  pending: string[];
}

/** Takes the migration lock until the transaction ends, verifies the ledger, and returns what is pending. */
export async function lockLedger(connection: Connection): ReturnType<typeof pendingAfter> {
  await rowsOf(connection, ["SELECT pg_advisory_xact_lock(1330466384, 1280262987)"]);
  const ledger = await readLedger(connection);
  const [foreign] = ledger.length === 0 ? await rowsOf<{ name: string }>(connection, [FOREIGN_TABLE]) : [];
  if (foreign) {
    throw ledgerMismatch(`it has the table ${quote(foreign.name)} but no migration ledger; use an empty database`);
  }
  return pendingAfter(ledger);
}

/** Adds a migration to the ledger. */
export async function record(connection: Connection, { id, checksum }: LedgerEntry): Promise<void> {
  const insert: Step = [`INSERT INTO ${LEDGER} (id, checksum) VALUES ($1, $2)`, [id, checksum]];
  await rowsOf(connection, assume("migrator"), insert, AS_LOGIN);
}

/** Migrates inside the caller's transaction. No option takes it across the identity migration. */
export async function migrateIn(connection: Connection, options: MigrateOptions): Promise<MigrateResult> {
  const pending = await lockLedger(connection);
  const phases: Phase[] = options.enforceTenancy ? ["schema", "tenancy"] : ["schema"];
  const gate = pending.findIndex(({ phase }) => !phases.includes(phase));
  const due = gate < 0 ? pending : pending.slice(0, gate);
  if (!options.dryRun) {
    await prepareRoles(connection);
    await rowsOf(connection, assume("owner"));
    await runScript(connection, "create the migration ledger", CREATE_LEDGER);
    for (const migration of due) {
      await rowsOf(connection, assume("owner"));
      await runScript(connection, `apply migration ${migration.id}`, migration.sql);
      await record(connection, migration);
    }
    await rowsOf(connection, AS_LOGIN);
  }
  return { applied: due.map(({ id }) => id), pending: pending.slice(due.length).map(({ id }) => id) };
}

/** Applies the pending migrations up to the first whose phase was not chosen, all or none. */
export function migrate(migratorDsn: string, options: MigrateOptions = {}): Promise<MigrateResult> {
  return asMigrator(migratorDsn, (connection) => migrateIn(connection, options));
}

/** Sets up the roles and no table, so that an owner who is no superuser can restore a dump into the database. */
export function prepareForRestore(migratorDsn: string): Promise<void> {
  return asMigrator(migratorDsn, async (connection) => {
    await lockLedger(connection);
    await prepareRoles(connection);
  });
}
