import type { Authority, Role, RolePlan, Transport } from "./plan.ts";
import { READINESS } from "./readiness.ts";

/** A role on each of the independent axes. It holds no credential, path or address. */
export interface RoleStatus {
  authority: Authority;
  transport: Transport;
  /** The store that this process owns. A remote client owns none and never guesses the server's. */
  persistence: "sqlite" | "postgresql" | "none";
  processRole: Role;
  authTenant: "single_user" | "multi_tenant";
  topology: "single_machine" | "service";
  /** `tested` once every gate has passed on the commit of this build. */
  readiness: "unproven" | "tested";
}

const AXES: Record<RolePlan["kind"], Pick<RoleStatus, "persistence" | "processRole">> = {
  embedded_client: { persistence: "sqlite", processRole: "client" },
  embedded_daemon: { persistence: "sqlite", processRole: "daemon" },
  remote_client: { persistence: "none", processRole: "client" },
  runner: { persistence: "none", processRole: "runner" },
  server: { persistence: "postgresql", processRole: "server" },
  admin: { persistence: "postgresql", processRole: "admin" },
};

/** What `status` reports about a plan. The server and its admin are the remote authority that clients call. */
export function describeRole(plan: RolePlan): RoleStatus {
  const { persistence, processRole } = AXES[plan.kind];
  const embedded = persistence === "sqlite";
  return {
    authority: embedded ? "embedded" : "remote",
    transport: plan.transport,
    persistence,
    processRole,
    authTenant: embedded ? "single_user" : "multi_tenant",
    topology: embedded ? "single_machine" : "service",
    readiness: READINESS,
  };
}
