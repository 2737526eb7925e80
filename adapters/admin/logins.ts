import { sha256 } from "../../core/canonical.ts";
import { type Connection, ROLES, rowsOf } from "../store/postgres/pool.ts";
import { runScript } from "./session.ts";

/** One of the two logins that a server uses for one database. */
export interface Login {
  name: string;
  role: string;
  database: string;
  /** It exists and may connect to the database, so a server may be using its password. */
  inUse: boolean;
}

const IN_USE = `
  SELECT FROM pg_database, aclexplode(datacl)
  WHERE datname = current_database() AND privilege_type = 'CONNECT' AND pg_get_userbyid(grantee) = $1`;

// The password arrives as a setting, so that a log of statements does not show it.
const SAVE = `
DO $$
DECLARE
  name text := current_setting('loops.login');
BEGIN
  EXECUTE format('%s ROLE %I LOGIN PASSWORD %L', CASE WHEN to_regrole(name) IS NULL THEN 'CREATE' ELSE 'ALTER' END,
    name, current_setting('loops.password'));
  EXECUTE format('GRANT %I TO %I', current_setting('loops.login_role'), name);
  EXECUTE format('GRANT CONNECT ON DATABASE %I TO %I', current_database(), name);
EXCEPTION WHEN insufficient_privilege THEN
  RAISE 'the login needs CREATEROLE, and the right to grant % and to alter %', current_setting('loops.login_role'), name;
END $$`;

/** The login that holds a role in the connected database. Its name follows from the database's. */
export async function loginFor(connection: Connection, role: "runtime" | "authenticator"): Promise<Login> {
  const { database } = (await rowsOf<{ database: string }>(connection, ["SELECT current_database() AS database"]))[0]!;
  const readable = database.toLowerCase().replace(/[^a-z0-9]+/g, "_").slice(0, 24);
  const name = `loops_${role}_${readable}_${(await sha256(database)).slice(0, 12)}`;
  return { name, role: ROLES[role], database, inUse: (await rowsOf(connection, [IN_USE, [name]])).length > 0 };
}

/** The migrator's DSN with another login in it. */
export function dsnFor(migratorDsn: string, { name, database }: Login, password: string): string {
  const url = new URL(migratorDsn);
  for (const parameter of ["user", "password", "dbname", "sslcert", "sslkey"]) url.searchParams.delete(parameter);
  url.pathname = `/${encodeURIComponent(database)}`;
  // A URL without a host, as for a socket, has no place for a login but its query.
  if (url.host) Object.assign(url, { username: name, password });
  else for (const entry of Object.entries({ user: name, password })) url.searchParams.set(...entry);
  return url.href;
}

/** Creates the login, or resets it, with the password in `dsn`. */
export async function saveLogin(connection: Connection, { name, role }: Login, dsn: string): Promise<void> {
  const url = new URL(dsn);
  await rowsOf(connection, [
    `SELECT set_config('loops.login', $1, true), set_config('loops.login_role', $2, true),
       set_config('loops.password', $3, true)`,
    [name, role, url.searchParams.get("password") ?? decodeURIComponent(url.password)],
  ]);
  await runScript(connection, `create the login ${name}`, SAVE);
}
