import type { Access } from "../capability.ts";

/** The roles that a principal can hold in a tenant. */
export const TENANT_ROLES = ["admin", "operator", "member", "readonly", "service", "worker"] as const;

/** One of `TENANT_ROLES`. */
export type TenantRole = typeof TENANT_ROLES[number];

/** Whom a key is for: a person, a program or a runner. */
export const TOKEN_KINDS = ["api_key", "service", "machine"] as const;

/** One of `TOKEN_KINDS`. */
export type TokenKind = typeof TOKEN_KINDS[number];

/** What a key needs for one kind of access: the scope, one of the roles and one of the token kinds. */
export interface AccessPolicy {
  scope: string;
  roles: readonly TenantRole[];
  tokenKinds: readonly TokenKind[];
  /** Whether allowed calls are audited. Denials always are. */
  audited: boolean;
}

const tokenKinds = ["api_key", "service"] as const;

/** The policy for each kind of access. */
export const ACCESS_POLICIES: Readonly<Record<Access, AccessPolicy>> = {
  read: {
    scope: "loops:read",
    roles: ["admin", "operator", "member", "readonly", "service"],
    tokenKinds,
    audited: false,
  },
  write: { scope: "loops:write", roles: ["admin", "operator", "member", "service"], tokenKinds, audited: true },
  operate: { scope: "loops:write", roles: ["admin", "operator", "service"], tokenKinds, audited: true },
  delete: { scope: "loops:delete", roles: ["admin", "operator", "service"], tokenKinds, audited: true },
  import: { scope: "loops:import", roles: ["admin", "operator", "service"], tokenKinds, audited: true },
  maintain: { scope: "loops:delete", roles: ["admin", "service"], tokenKinds, audited: true },
  admin: { scope: "loops:read", roles: ["admin"], tokenKinds, audited: false },
  runner: { scope: "loops:runner", roles: ["worker", "service"], tokenKinds: ["machine", "service"], audited: false },
};

/** Whether a granted scope, in which `*` stands for either half or both, covers a needed one. */
export function covers(granted: string, needed: string): boolean {
  const [app, action] = needed.split(":");
  return ["*", needed, `${app}:*`, `*:${action}`].includes(granted);
}
