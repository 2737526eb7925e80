import { quote } from "../../core/errors.ts";
import { ledgerMismatch } from "../store/ledger.ts";
import { LEDGER, pendingAfter, readLedger } from "../store/postgres/ledger.ts";
import type { Phase } from "../store/postgres/migrations.ts";
import { assume, type Connection, ROLES, rowsOf } from "../store/postgres/pool.ts";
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

/** Migrates inside the caller's transaction, and holds the migration lock until that ends. */
export async function migrateIn(connection: Connection, options: MigrateOptions): Promise<MigrateResult> {
  await rowsOf(connection, ["SELECT pg_advisory_xact_lock(1330466384, 1280262987)"]);
  const ledger = await readLedger(connection);
  const pending = await pendingAfter(ledger);
  const [foreign] = ledger.length === 0 ? await rowsOf<{ name: string }>(connection, [FOREIGN_TABLE]) : [];
  if (foreign) {
    throw ledgerMismatch(`it has the table ${quote(foreign.name)} but no migration ledger; use an empty database`);
  }
  const phases: Phase[] = options.enforceTenancy ? ["schema", "tenancy"] : ["schema"];
  const due = pending.filter(({ phase }) => phases.includes(phase));
  if (!options.dryRun) {
    await prepareRoles(connection);
    await rowsOf(connection, assume("owner"));
    await runScript(connection, "create the migration ledger", CREATE_LEDGER);
    for (const { id, sql, checksum } of due) {
      await runScript(connection, `apply migration ${id}`, sql);
      await rowsOf(connection, assume("migrator"), [`INSERT INTO ${LEDGER} (id, checksum) VALUES ($1, $2)`, [
        id,
        checksum,
      ]], assume("owner"));
    }
    await rowsOf(connection, ["SET LOCAL ROLE NONE"]);
  }
  return { applied: due.map(({ id }) => id), pending: pending.slice(due.length).map(({ id }) => id) };
}

/** Applies the pending migrations of the chosen phases, all or none. */
export function migrate(migratorDsn: string, options: MigrateOptions = {}): Promise<MigrateResult> {
  return asMigrator(migratorDsn, (connection) => migrateIn(connection, options));
}
