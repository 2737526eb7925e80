import { ADMIN_OPERATIONS, type Authority, type Role, type RolePlan, type RoleRequest } from "./plan.ts";
import {
  checkApiKey,
  checkApiUrl,
  checkDsn,
  checkId,
  checkSigningKey,
  misconfigured,
  present,
  readSettings,
  type Setting,
  type SettingName,
  type Settings,
} from "./settings.ts";
import { VARIABLES } from "./variables.ts";

export type { RolePlan, RoleRequest };

interface Row {
  title: string;
  /** The only authority that a request may name for this row. */
  authority?: Authority;
  needs: Exclude<SettingName, "operation">[];
  /** Any setting that is neither needed nor allowed is refused. */
  allows: SettingName[];
}

interface NamedAuthority {
  value: Authority;
  source: string;
}

const ROWS: Record<RolePlan["kind"], Row> = {
  embedded_client: { title: "an embedded client", authority: "embedded", needs: [], allows: ["dataDir"] },
  embedded_daemon: { title: "the daemon", authority: "embedded", needs: [], allows: ["dataDir"] },
  // A runner's identity selects no authority, and `loops list` should work in a runner's shell.
  remote_client: {
    title: "a remote client",
    authority: "remote",
    needs: ["apiUrl", "apiKey"],
    allows: ["runnerId"],
  },
  runner: { title: "a runner", authority: "remote", needs: ["apiUrl", "apiKey", "runnerId"], allows: [] },
  server: { title: "the server", needs: ["runtimeDsn", "authDsn", "signingKey"], allows: [] },
  admin: { title: "an admin command", needs: ["migratorDsn"], allows: ["operation", "signingKey"] },
};

/**
 * Turns a role and its configuration into exactly one plan, or throws CONFIGURATION_ERROR. It touches nothing, so
 * call it before creating any file, socket or store.
 */
export function resolveRole<R extends Role>(request: RoleRequest<R>): RolePlan<R>;
export function resolveRole(request: RoleRequest): RolePlan {
  const settings = readSettings(request);
  const authority = namedAuthority(request);
  const kind = selectRow(request.role, authority, settings);
  checkRow(ROWS[kind], authority, settings);
  return buildPlan(kind, settings, request);
}

function namedAuthority({ authority, env, transport }: RoleRequest): NamedAuthority | undefined {
  const variable = present(env[VARIABLES.authority])?.toLowerCase();
  if (variable !== undefined && variable !== "embedded" && variable !== "remote") {
    throw misconfigured(`Cannot use ${VARIABLES.authority}: it must be embedded or remote`);
  }
  if (authority === undefined) return variable && { value: variable, source: `${VARIABLES.authority}=${variable}` };
  const source = transport === "sdk" ? `the ${authority} constructor` : `--${authority}`;
  if (variable !== undefined && variable !== authority) {
    throw misconfigured(`Cannot use ${source}: it contradicts ${VARIABLES.authority}=${variable}; remove one of them`);
  }
  return { value: authority, source };
}

function selectRow(role: Role, authority: NamedAuthority | undefined, settings: Settings): RolePlan["kind"] {
  switch (role) {
    case "client": {
      const remote = authority ? authority.value === "remote" : settings.apiUrl ?? settings.apiKey;
      return remote ? "remote_client" : "embedded_client";
    }
    case "daemon":
      return "embedded_daemon";
    case "runner":
    case "server":
    case "admin":
      return role;
    default:
      throw misconfigured("Cannot start: the role must be client, daemon, runner, server or admin");
  }
}

/** Reports all that is missing and all that is out of place at once, so that one correction is enough. */
function checkRow(row: Row, authority: NamedAuthority | undefined, settings: Settings): void {
  const taken: string[] = [...row.needs, ...row.allows];
  const missing = row.needs.filter((name) => !settings[name]).map((name) => VARIABLES[name]);
  const extra = Object.entries(settings).filter(([name]) => !taken.includes(name)).map(([, { source }]) => source);
  if (authority && authority.value !== row.authority) extra.unshift(authority.source);

  const fixes: string[] = [];
  if (missing.length > 0) fixes.push(`set ${listed(missing)}, which it needs`);
  if (extra.length > 0) fixes.push(`remove ${listed(extra)}, which it does not take`);
  if (fixes.length === 0) return;
  const selector = authority ?? settings.apiUrl ?? settings.apiKey;
  const isClient = row === ROWS.remote_client || (row === ROWS.embedded_client && authority);
  const reason = isClient && selector ? ` (selected by ${selector.source})` : "";
  throw misconfigured(`Cannot run as ${row.title}${reason}: ${fixes.join("; ")}`);
}

function listed(names: string[]): string {
  return names.length === 1 ? names[0]! : `${names.slice(0, -1).join(", ")} and ${names.at(-1)}`;
}

function buildPlan(kind: RolePlan["kind"], settings: Settings, { env, transport }: RoleRequest): RolePlan {
  // `checkRow` has made sure of those that the row needs.
  const needed = settings as Required<Settings>;
  switch (kind) {
    case "embedded_client":
    case "embedded_daemon":
      return { kind, transport, dataDir: dataDirOf(settings.dataDir, present(env.HOME)) };
    case "remote_client":
      return { kind, transport, apiUrl: checkApiUrl(needed.apiUrl), apiKey: checkApiKey(needed.apiKey) };
    case "runner":
      return {
        kind,
        transport,
        apiUrl: checkApiUrl(needed.apiUrl),
        apiKey: checkApiKey(needed.apiKey),
        runnerId: checkId(needed.runnerId),
      };
    case "server":
      return { kind, transport, ...serverSettings(needed) };
    case "admin":
      return { kind, transport, migratorDsn: checkDsn(needed.migratorDsn).dsn, ...adminSettings(settings) };
  }
}

function dataDirOf(setting: Setting | undefined, home: string | undefined): string {
  // No shell expands the `~` of a value in a unit file or an MCP configuration.
  const path = setting?.value ?? "~/.hasna/loops";
  if (path !== "~" && !path.startsWith("~/")) return path;
  if (!home) {
    throw misconfigured(`Cannot find the data directory: set HOME, or set ${VARIABLES.dataDir} to a full path`);
  }
  return home.replace(/\/$/, "") + path.slice(1);
}

function serverSettings(settings: Required<Settings>) {
  const runtime = checkDsn(settings.runtimeDsn);
  const auth = checkDsn(settings.authDsn);
  if (runtime.login === auth.login) {
    throw misconfigured(
      `Cannot run as the server: ${VARIABLES.runtimeDsn} and ${VARIABLES.authDsn} must log in as different users; ` +
        "loops admin init creates both",
    );
  }
  return { runtimeDsn: runtime.dsn, authDsn: auth.dsn, signingKey: checkSigningKey(settings.signingKey) };
}

function adminSettings({ operation: given, signingKey }: Settings) {
  const operation = ADMIN_OPERATIONS.find((name) => name === given?.value);
  if (!operation) {
    throw misconfigured(`Cannot run as an admin command: name one of the operations ${ADMIN_OPERATIONS.join(", ")}`);
  }
  if (operation === "key" && !signingKey) {
    throw misconfigured(`Cannot manage keys: set ${VARIABLES.signingKey} to the server's signing key`);
  }
  return { operation, ...(signingKey && { signingKey: checkSigningKey(signingKey) }) };
}
