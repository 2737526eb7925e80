import { LoopsError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { readLedger, requireServable } from "../store/postgres/ledger.ts";
import {
  assume,
  type Connection,
  databaseError,
  openPool,
  ROLES,
  rowsOf,
  SEARCH_PATH,
} from "../store/postgres/pool.ts";

type Work<T> = (connection: Connection) => Promise<T>;

/** How an admin command's transaction runs. */
export interface SessionOptions {
  /** Only reads, and sees the database as it was at one moment. */
  snapshot?: boolean;
}

/** The error for an admin operation that would be unsafe, or that the login may not do. */
export function refused(message: string): LoopsError {
  return new LoopsError("ADMIN_REFUSED", message);
}

/** On 16 and later, the creator of a role gets a membership that can only grant it on, which does not count. */
const INSPECT_MIGRATOR = `
  WITH RECURSIVE held (oid) AS (
    SELECT oid FROM pg_roles WHERE rolname = session_user
    UNION
    SELECT roleid FROM pg_auth_members m JOIN held ON held.oid = m.member
    WHERE NOT to_jsonb(m) @> '{"set_option": false, "inherit_option": false}'
  )
  SELECT CASE
    WHEN current_setting('server_version_num')::int < 150000 THEN 'Loops needs PostgreSQL 15 or later'
    WHEN current_setting('server_encoding') <> 'UTF8' THEN 'its encoding must be UTF8'
    WHEN NOT pg_has_role(session_user, datdba, 'USAGE') THEN 'the login must own it or be a superuser'
    WHEN EXISTS (SELECT FROM held WHERE pg_get_userbyid(oid) IN ('${ROLES.runtime}', '${ROLES.authenticator}'))
      THEN 'the login must not be a member of ${ROLES.runtime} or ${ROLES.authenticator}'
  END AS fault FROM pg_database WHERE datname = current_database()`;

/** Runs `work` in one transaction, once the login has proved to be the database's owner or a superuser. */
export async function asMigrator<T>(migratorDsn: string, work: Work<T>, options: SessionOptions = {}): Promise<T> {
  const pool = openPool(migratorDsn, { max: 1 });
  try {
    const connection = await pool.reserve().catch((error) => Promise.reject(databaseError(error)));
    return await inTransaction(connection, work, options).finally(() => connection.release());
  } finally {
    await pool.end({ timeout: 1 });
  }
}

async function inTransaction<T>(connection: Connection, work: Work<T>, { snapshot }: SessionOptions): Promise<T> {
  const begin = snapshot ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" : "BEGIN";
  const [login] = await rowsOf<{ fault: string | null }>(connection, [begin], [
    `SET LOCAL search_path = ${SEARCH_PATH}`,
  ], [INSPECT_MIGRATOR]);
  if (login!.fault) throw refused(`Cannot administer the database: ${login!.fault}`);
  const result = await work(connection);
  await rowsOf(connection, ["COMMIT"]);
  return result;
}

/** Like `asMigrator`, as the owner of the tables, on a database that a server could use. */
export function asOwner<T>(migratorDsn: string, work: Work<T>, options?: SessionOptions): Promise<T> {
  return asMigrator(migratorDsn, async (connection) => {
    await requireServable(await readLedger(connection));
    await rowsOf(connection, assume("owner"));
    return work(connection);
  }, options);
}

/** Records a change in a tenant's audit log, under the name of the database login that made it. */
export async function auditChange(connection: Connection, tenantId: string, operation: string, subject: string) {
  await rowsOf(connection, [
    `INSERT INTO audit_events (tenant_id, id, principal_id, operation_id, decision, metadata)
     VALUES ($1, $2, 'database login ' || session_user, $3, 'allow', jsonb_build_object('subject', $4::text))`,
    [tenantId, newId(Date.now()), operation, subject],
  ]);
}

/** Runs SQL that may hold several statements. A failure is told as `Cannot ACTION: ...`. */
export async function runScript(connection: Connection, action: string, sql: string): Promise<void> {
  try {
    await connection.unsafe(sql);
  } catch (cause) {
    const error = databaseError(cause);
    throw error.code === "STORE_UNUSABLE" ? refused(`Cannot ${action}: ${(cause as Error).message}`) : error;
  }
}
