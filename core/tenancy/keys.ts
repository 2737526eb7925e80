import type { RunnerGrant } from "../ports.ts";
import type { TenantRole, TokenKind } from "./access.ts";

/** Whether a tenant, principal or membership may act. */
export type Standing = "active" | "suspended";

/** What is stored of a key, with the present standing of those that it binds. Times are in milliseconds. */
export interface KeyRecord extends RunnerGrant {
  tenantId: string;
  principalId: string;
  scopes: string[];
  roles: TenantRole[];
  tokenKind: TokenKind;
  issuedAt: number;
  expiresAt: number | null;
  revoked: boolean;
  disabled: boolean;
  tenantStatus: Standing;
  principalStatus: Standing;
  membershipStatus: Standing;
}

/** How a key is looked up. The key itself is never stored. */
export interface KeyIdentity {
  keyId: string;
  tokenHash: string;
}

/** One decision to audit. Without a `denyReason` the call was allowed. */
export interface AccessDecision {
  at: number;
  /** Set only for a key with a valid signature. */
  key?: KeyIdentity;
  /** For a signed delivery, which has no key to name its tenant. */
  tenantId?: string;
  operation: string;
  requestId: string;
  subject?: string;
  denyReason?: string;
}

/** The keys of every tenant. */
export interface KeyDirectory {
  find(key: KeyIdentity): Promise<KeyRecord | undefined>;
  /** Files a decision under its key's tenant, if it has one. */
  record(decision: AccessDecision): Promise<void>;
}
