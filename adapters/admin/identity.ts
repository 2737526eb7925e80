import { newId } from "../../core/ids.ts";
import { withChecksums } from "../store/ledger.ts";
import { type IdentityCatalog, inspectIdentityCatalog } from "../store/postgres/identity_catalog.ts";
import { IDENTITY_MIGRATION } from "../store/postgres/migrations.ts";
import { type Connection, ROLES, rowsOf } from "../store/postgres/pool.ts";
import { lockLedger, type MigrateResult, record } from "./migrate.ts";
import { asMigrator, refused, runScript } from "./session.ts";

const { id: ID, sql: SQL } = IDENTITY_MIGRATION;
const CROSS = `apply migration ${ID}`;
const REPAIR = "repair the identity catalog";

/** Stricter than other commands: a member of the database's owner will not do, and no role is granted on the way. */
const INSPECT_AUTHORITY = `
  SELECT session_user::text AS actor, CASE
    WHEN NOT (rolsuper OR datdba = login.oid) THEN 'the login must itself own the database or be a superuser'
    ELSE (
      SELECT format('the login must inherit and be able to SET ROLE %s', string_agg(name, ' and '))
      FROM unnest('{${ROLES.owner},${ROLES.migrator}}'::text[]) name
      WHERE NOT (pg_has_role(login.oid, name, 'USAGE') AND pg_has_role(login.oid, name,
        CASE WHEN current_setting('server_version_num')::int >= 160000 THEN 'SET' ELSE 'MEMBER' END))
      HAVING count(*) > 0
    )
  END AS fault
  FROM pg_catalog.pg_roles login, pg_catalog.pg_database WHERE rolname = session_user AND datname = current_database()`;

/** What a repair did. It holds no row, setting or SQL, so it can go into any audit log. */
export interface RepairReceipt {
  requestId: string;
  migrationId: string;
  migrationChecksum: string;
  /** The database login. */
  actor: string;
  outcome: "repaired" | "unchanged";
  completedAt: string;
}

/** Resolves to the login's name. */
async function requireAuthority(connection: Connection, action: string): Promise<string> {
  const [login] = await rowsOf<{ actor: string; fault: string | null }>(connection, [INSPECT_AUTHORITY]);
  if (login!.fault) throw refused(`Cannot ${action}: ${login!.fault}`);
  return login!.actor;
}

async function withoutCollisions(connection: Connection, action: string): Promise<IdentityCatalog> {
  const catalog = await inspectIdentityCatalog(connection);
  if (catalog.collisions.length === 0) return catalog;
  throw refused(`Cannot ${action}: ${catalog.collisions.join("; ")}; have its owner remove it, then run this again`);
}

async function requirePostcondition(connection: Connection, action: string): Promise<void> {
  const { drift } = await withoutCollisions(connection, action);
  if (drift.length > 0) throw refused(`Cannot ${action}: even after it ${drift.join("; ")}; nothing was changed`);
}

/** The only way across the identity migration. It trusts no earlier check, and runs in the caller's transaction. */
export async function crossIdentityIn(connection: Connection, { dryRun = false } = {}): Promise<MigrateResult> {
  const pending = await lockLedger(connection);
  const ids = pending.map(({ id }) => id);
  if (ids.indexOf(ID) > 0) {
    throw refused(`Cannot ${CROSS}: ${ids[0]} is pending before it; run "loops admin migrate --enforce-tenancy"`);
  }
  await requireAuthority(connection, CROSS);
  const { recorded, drift } = await withoutCollisions(connection, CROSS);
  if (drift.length > 0) {
    throw refused(`Cannot trust migration ${ID}: ${drift.join("; ")}; run "loops admin identity-catalog-repair"`);
  }
  if (recorded) return { applied: [], pending: ids };
  if (!dryRun) {
    await runScript(connection, CROSS, SQL);
    await record(connection, pending[0]!);
    await requirePostcondition(connection, CROSS);
  }
  return { applied: [ID], pending: ids.slice(1) };
}

/** Applies the identity migration and no other. */
export function crossIdentity(migratorDsn: string, options?: { dryRun?: boolean }): Promise<MigrateResult> {
  return asMigrator(migratorDsn, (connection) => crossIdentityIn(connection, options));
}

/** Runs the identity migration's text again if its objects have drifted, and commits only an exact catalog. */
export async function repairIdentityCatalog(migratorDsn: string): Promise<RepairReceipt> {
  const requestId = newId(Date.now());
  const [migration] = await withChecksums([IDENTITY_MIGRATION]);
  const done = await asMigrator(migratorDsn, async (connection) => {
    if ((await lockLedger(connection)).some(({ id }) => id === ID)) {
      throw refused(`Cannot ${REPAIR}: ${ID} is not applied; see "loops admin migrate --identity-aliases"`);
    }
    const actor = await requireAuthority(connection, REPAIR);
    if ((await withoutCollisions(connection, REPAIR)).drift.length === 0) {
      return { actor, outcome: "unchanged" } as const;
    }
    await runScript(connection, REPAIR, SQL);
    await requirePostcondition(connection, REPAIR);
    return { actor, outcome: "repaired" } as const;
  });
  const completedAt = new Date().toISOString();
  return { requestId, migrationId: ID, migrationChecksum: migration!.checksum, ...done, completedAt };
}
