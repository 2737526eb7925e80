/** What a process is for. The command or constructor names it; configuration never does. */
export type Role = "client" | "daemon" | "runner" | "server" | "admin";

/** Where commands go: to the application in this process, or to a multi-tenant service. */
export type Authority = "embedded" | "remote";

/** How a caller reaches the application. */
export type Transport = "in_process" | "cli" | "http" | "mcp" | "sdk";

/** All that the admin role may do. */
export const ADMIN_OPERATIONS = [
  "init",
  "migrate",
  "tenant",
  "key",
  "tenant-backfill",
  "identity-catalog-repair",
  "transfer",
  "digest",
] as const;

/** One of `ADMIN_OPERATIONS`. */
export type AdminOperation = typeof ADMIN_OPERATIONS[number];

/** Settings from flags or a constructor. Each wins over its variable. */
export interface RoleOptions {
  dataDir?: string;
  apiUrl?: string;
  apiKey?: string;
  runnerId?: string;
  operation?: string;
}

/** All that role resolution looks at. */
export interface RoleRequest<R extends Role = Role> {
  role: R;
  /** From `--embedded`, `--remote` or the SDK constructor. */
  authority?: Authority;
  transport: Transport;
  env: Readonly<Record<string, string | undefined>>;
  options?: RoleOptions;
}

interface PlansByRole {
  client: { kind: "embedded_client"; dataDir: string } | { kind: "remote_client"; apiUrl: string; apiKey: string };
  daemon: { kind: "embedded_daemon"; dataDir: string };
  runner: { kind: "runner"; apiUrl: string; apiKey: string; runnerId: string };
  server: { kind: "server"; runtimeDsn: string; authDsn: string; signingKey: string };
  admin: { kind: "admin"; migratorDsn: string; operation: AdminOperation; signingKey?: string };
}

/** The complete, checked configuration of a role. It holds credentials: print `describeRole(plan)` instead. */
export type RolePlan<R extends Role = Role> = PlansByRole[R] & { transport: Transport };
