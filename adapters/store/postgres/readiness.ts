import { isLoopsError, LoopsError, messageOf } from "../../../core/errors.ts";
import { VARIABLES } from "../../../core/roles/variables.ts";
import { type LedgerEntry, ledgerMismatch, withChecksums } from "../ledger.ts";
import { inspectIdentityCatalog } from "./identity_catalog.ts";
import { readLedger, requireServable } from "./ledger.ts";
import { POSTGRES_MIGRATIONS } from "./migrations.ts";
import { assume, type Pool, ROLES, rowsOf } from "./pool.ts";

/** Why a server must not serve: the code that `/ready` gives, and the error that stops it from starting. */
export interface Obstacle {
  code: string;
  error: unknown;
}

/** The first thing that lets the login do more than the role `$1` is meant to, and whether it has that role. */
const INSPECT_LOGIN = `
  WITH held AS (SELECT * FROM pg_catalog.pg_roles WHERE pg_has_role(session_user, oid, 'MEMBER')),
  tables AS (
    SELECT c.* FROM pg_catalog.pg_class c WHERE relkind = 'r' AND pg_get_userbyid(relowner) = '${ROLES.owner}'
  )
  SELECT EXISTS (SELECT FROM held WHERE rolname = $1) AS member, coalesce(
    (SELECT 'is a superuser' FROM held WHERE rolsuper LIMIT 1),
    (SELECT 'has BYPASSRLS' FROM held WHERE rolbypassrls LIMIT 1),
    (SELECT 'owns the database' FROM held WHERE rolname = 'pg_database_owner'),
    (SELECT 'is a member of ' || min(rolname) FROM held WHERE rolname NOT IN (session_user, $1)),
    (SELECT 'has CREATEROLE, CREATEDB or REPLICATION' FROM held
     WHERE rolcreaterole OR rolcreatedb OR rolreplication LIMIT 1),
    (SELECT 'may create objects' FROM held
     WHERE has_database_privilege(oid, current_database(), 'CREATE') OR has_schema_privilege(oid, 'public', 'CREATE')
     LIMIT 1),
    (SELECT 'owns objects or has grants of its own' FROM pg_catalog.pg_shdepend
     JOIN held ON held.oid = refobjid AND rolname = session_user
     JOIN pg_catalog.pg_database d ON d.oid = dbid AND datname = current_database() LIMIT 1),
    (SELECT 'has extra privileges on table ' || min(relname) FROM tables, held
     WHERE has_table_privilege(held.oid, tables.oid, CASE
       WHEN $1 <> '${ROLES.runtime}' OR relname IN ('api_keys', 'principals', 'tenant_memberships', 'preauth_audit_events')
         THEN 'SELECT, INSERT, UPDATE, DELETE, '
       WHEN relname IN ('tenants', 'audit_events', 'open_loops_schema_migrations') THEN 'INSERT, UPDATE, DELETE, '
       ELSE '' END || 'TRUNCATE, REFERENCES, TRIGGER')),
    (SELECT 'is not bound by forced row-level security on table ' || min(relname) FROM tables, held
     WHERE NOT (relrowsecurity AND relforcerowsecurity) AND relname <> 'open_loops_schema_migrations'
       AND has_table_privilege(held.oid, tables.oid, 'SELECT, INSERT, UPDATE, DELETE'))
  ) AS excess`;

const LOGINS = {
  runtime: { variable: VARIABLES.runtimeDsn, unreachable: "storage_unreachable" },
  authenticator: { variable: VARIABLES.authDsn, unreachable: "auth_unreachable" },
};

async function loginObstacle(pool: Pool, role: keyof typeof LOGINS): Promise<Obstacle | undefined> {
  const { variable, unreachable } = LOGINS[role];
  try {
    const [login] = await rowsOf<{ member: boolean; excess: string | null }>(pool, [INSPECT_LOGIN, [ROLES[role]]]);
    const fault = login!.excess ?? (!login!.member && `is not a member of ${ROLES[role]}`);
    if (!fault) return undefined;
    const message = `Cannot serve with ${variable}: its login ${fault}; use the one that "loops admin init" creates`;
    return { code: "unsafe_database_role", error: new LoopsError("UNSAFE_DATABASE_ROLE", message) };
  } catch (cause) {
    const error = new LoopsError("STORAGE_UNREACHABLE", `${messageOf(cause)}; check ${variable}`, { cause });
    return { code: unreachable, error };
  }
}

async function ledgerCode(applied: LedgerEntry[]): Promise<string> {
  const known = new Map((await withChecksums(POSTGRES_MIGRATIONS)).map(({ id, checksum }) => [id, checksum]));
  if (applied.some(({ id }) => !known.has(id))) return "unknown_migrations";
  const altered = applied.some(({ id, checksum }) => known.get(id) !== checksum);
  return altered ? "migration_checksum_mismatch" : "pending_migrations";
}

async function requireExactCatalog(pool: Pool): Promise<void> {
  const { collisions, drift } = await inspectIdentityCatalog(pool, assume("runtime"));
  if (collisions.length > 0) throw ledgerMismatch(`${collisions.join("; ")}; have its owner remove it`);
  if (drift.length > 0) throw ledgerMismatch(`${drift.join("; ")}; run "loops admin identity-catalog-repair"`);
}

async function schemaObstacle(pool: Pool): Promise<Obstacle | undefined> {
  // The code of whichever check is under way.
  let code = "unknown_migrations";
  try {
    const applied = await readLedger(pool, assume("runtime"));
    code = await ledgerCode(applied);
    await requireServable(applied);
    code = "unsafe_identity_catalog";
    await requireExactCatalog(pool);
  } catch (error) {
    if (isLoopsError(error, "STORAGE_UNREACHABLE")) return { code: LOGINS.runtime.unreachable, error };
    if (isLoopsError(error, "MIGRATION_MISMATCH")) return { code, error };
    return { code, error: ledgerMismatch(`the runtime role cannot read its ledger (${messageOf(error)})`) };
  }
}

/** Checks both logins, the ledger and the identity catalog, changing nothing. */
export async function findObstacle(runtime: Pool, auth: Pool): Promise<Obstacle | undefined> {
  return await loginObstacle(runtime, "runtime") ?? await schemaObstacle(runtime) ??
    await loginObstacle(auth, "authenticator");
}
