import type { Role, RolePlan, RoleRequest } from "../../core/roles/plan.ts";
import { resolveRole } from "../../core/roles/resolve.ts";
import { misconfigured, present } from "../../core/roles/settings.ts";
import { VARIABLES } from "../../core/roles/variables.ts";

/** The variable that chose the storage in Loops 0.4. */
export const MODE_VARIABLE = "HASNA_LOOPS_STORAGE_MODE";
const ENDPOINT = `${VARIABLES.apiUrl} and ${VARIABLES.apiKey}`;

/** Each legacy value, with the plans that it agrees with. */
export const MODES = new Map<string, { kinds: RolePlan["kind"][]; fits: string }>([
  ["local", { kinds: ["embedded_client", "embedded_daemon"], fits: `the daemon or a client without ${ENDPOINT}` }],
  ["self_hosted", { kinds: ["remote_client", "server"], fits: `the server or a client with ${ENDPOINT}` }],
  ["cloud", { kinds: ["remote_client"], fits: `a client with ${ENDPOINT}` }],
]);

/** The mode that an environment sets, if any. An unknown one is refused. */
export function legacyModeOf(env: RoleRequest["env"]): string | undefined {
  const value = present(env[MODE_VARIABLE])?.toLowerCase();
  if (value === undefined || MODES.has(value)) return value;
  throw misconfigured(
    `Cannot use ${MODE_VARIABLE}: it must be local, self_hosted or cloud; unset it, as no role needs it`,
  );
}

/**
 * `resolveRole` for environments that still set the storage mode of Loops 0.4. The mode never selects or alters a
 * plan: it is accepted where it agrees with the plan that the other settings give, and refused everywhere else.
 */
export function resolveRoleWithLegacyMode<R extends Role>(request: RoleRequest<R>): RolePlan<R> {
  const value = legacyModeOf(request.env);
  if (value === undefined) return resolveRole(request);
  const mode = MODES.get(value)!;
  const plan = resolveRole(request);
  if (mode.kinds.includes(plan.kind)) return plan;
  throw misconfigured(`Cannot use ${MODE_VARIABLE}=${value}: it fits only ${mode.fits}; unset it, as no role needs it`);
}
