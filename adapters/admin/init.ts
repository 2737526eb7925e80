import { invalid, messageOf, quote } from "../../core/errors.ts";
import { checkDsn, checkSigningKey, present } from "../../core/roles/settings.ts";
import { VARIABLES } from "../../core/roles/variables.ts";
import { readEnvFile } from "../process/env_file.ts";
import { openPostgres } from "../store/postgres/open.ts";
import { crossIdentityIn } from "./identity.ts";
import { dsnFor, type Login, loginFor, saveLogin } from "./logins.ts";
import { migrateIn } from "./migrate.ts";
import { asMigrator, refused } from "./session.ts";

/** What `init` sets up. */
export interface InitOptions {
  envFile: string;
  /** Used if the file has none. Without either, one is made. */
  signingKey?: string;
  /** Changes the passwords of logins that are in use, to those in the file or else to new ones. */
  resetLogins?: boolean;
}

/** What `init` did. It holds no secret. */
export interface InitResult {
  applied: string[];
  logins: string[];
  /** The variables that were added to the file. */
  written: string[];
}

const newSecret = () => crypto.getRandomValues(new Uint8Array(32)).toHex();

/** Adds variables to a file that only its owner can read, and flushes it. What it holds stays. */
async function appendVariables(path: string, variables: Record<string, string>): Promise<void> {
  const line = ([name, value]: [string, string]) =>
    `${name}=${/^[\w:/@%.?=+-]*$/.test(value) ? value : `"${value.replace(/["\\$`]/g, "\\$&")}"`}\n`;
  try {
    using file = await Deno.open(path, { append: true, create: true, mode: 0o600 });
    await Deno.chmod(path, 0o600);
    const gap = /(^|\n)$/.test(await Deno.readTextFile(path)) ? "" : "\n";
    await Deno.writeTextFile(path, gap + Object.entries(variables).map(line).join(""), { append: true });
    await file.sync();
  } catch (error) {
    throw invalid(`Cannot write env file ${quote(path)}: ${messageOf(error)}`);
  }
}

/** The DSN of a login: the file's if that is this database's, else a new one. */
function chooseDsn(
  migratorDsn: string,
  login: Login,
  variable: string,
  saved: string | undefined,
  options: InitOptions,
) {
  const file = quote(options.envFile);
  if (saved === undefined) {
    if (!login.inUse || options.resetLogins) return dsnFor(migratorDsn, login, newSecret());
    throw refused(
      `Cannot add ${variable} to ${file}: the database is set up, and a new password would lock out its servers; ` +
        "name the file that they use, or add --reset-logins",
    );
  }
  const elsewhere = () => !login.inUse && new URL(saved).host !== new URL(migratorDsn).host;
  if (checkDsn({ value: saved, source: variable }).login === login.name && !elsewhere()) return saved;
  throw refused(`Cannot use ${file}: its ${variable} is for another database or login; name another file`);
}

/** Takes a database to ready: roles, migrations, logins and the server's variables. A rerun changes no secret. */
export async function init(migratorDsn: string, options: InitOptions): Promise<InitResult> {
  const exists = await Deno.stat(options.envFile).then(() => true, () => false);
  const file = exists ? await readEnvFile(options.envFile) : {};
  const savedKey = present(file[VARIABLES.signingKey]);
  if (savedKey && savedKey !== (options.signingKey ?? savedKey)) {
    throw refused(`Cannot use ${quote(options.envFile)}: its ${VARIABLES.signingKey} differs from the environment's`);
  }
  const env: Record<string, string> = {};
  const result = await asMigrator(migratorDsn, async (connection) => {
    const applied = [
      await migrateIn(connection, { enforceTenancy: true }),
      await crossIdentityIn(connection),
      // Those that come after the identity migration.
      await migrateIn(connection, {}),
    ].flatMap((phase) => phase.applied);
    const logins: string[] = [];
    for (const [role, variable] of [["runtime", VARIABLES.runtimeDsn], ["authenticator", VARIABLES.authDsn]] as const) {
      const login = await loginFor(connection, role);
      const dsn = env[variable] = chooseDsn(migratorDsn, login, variable, present(file[variable]), options);
      if (!login.inUse || options.resetLogins) await saveLogin(connection, login, dsn);
      logins.push(login.name);
    }
    const value = savedKey ?? options.signingKey ?? newSecret();
    env[VARIABLES.signingKey] = checkSigningKey({ value, source: VARIABLES.signingKey });
    const added = Object.entries(env).filter(([name]) => !present(file[name]));
    // Before the commit, so that no password is ever set without being saved. A rerun takes it from the file.
    if (added.length > 0) await appendVariables(options.envFile, Object.fromEntries(added));
    return { applied, logins, written: added.map(([name]) => name) };
  });
  const dsns = { runtimeDsn: env[VARIABLES.runtimeDsn]!, authDsn: env[VARIABLES.authDsn]! };
  await (await openPostgres({ ...dsns, warn: () => {} })).close();
  return result;
}
