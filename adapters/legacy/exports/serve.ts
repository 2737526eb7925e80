import { type Removed, removed } from "./removed.ts";

/** @deprecated */
export const program: Removed = removed("program", '"loops server" or "loops admin"');
/** @deprecated */
export const isSafeServiceConnection: Removed = removed("isSafeServiceConnection", "GET /ready");
/** @deprecated */
export const isTenantRlsInvariantSafe: Removed = removed("isTenantRlsInvariantSafe", "GET /ready");
/** @deprecated */
export const classifyMigrationReadinessError: Removed = removed("classifyMigrationReadinessError", "GET /ready");
/** @deprecated */
export const assertTenantEnforcementBootstrap: Removed = removed(
  "assertTenantEnforcementBootstrap",
  '"loops admin migrate --enforce-tenancy --dry-run"',
);
