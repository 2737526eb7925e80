import type { RolePlan } from "../../../core/roles/plan.ts";
import { resolveRoleWithLegacyMode } from "../mode.ts";

/** The process's environment, on Deno or Node. */
export const ambientEnv = (): Record<string, string> => ({
  ...(globalThis as { process?: { env: object } }).process?.env,
});

/** The client that an environment selects, as it would for the CLI. Loops 0.4 had no constructor to name it. */
export function ambientPlan(env: Record<string, string | undefined> = ambientEnv()): RolePlan<"client"> {
  return resolveRoleWithLegacyMode({ role: "client", transport: "sdk", env });
}
