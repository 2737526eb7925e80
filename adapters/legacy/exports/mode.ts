import { misconfigured } from "../../../core/roles/settings.ts";
import { describeRole } from "../../../core/roles/status.ts";
import type { RoleStatus } from "../../sdk/sdk.ts";
import { legacyModeOf, MODE_VARIABLE, MODES } from "../mode.ts";
import { ambientEnv, ambientPlan } from "./ambient.ts";
import { type Removed, removed } from "./removed.ts";

type Env = Record<string, string | undefined>;
type Mode = "local" | "self_hosted" | "cloud";

/** @deprecated No role needs a mode. */
export const LOOP_DEPLOYMENT_MODES: readonly Mode[] = [...MODES.keys()] as Mode[];

/** @deprecated No role needs a mode. */
export function normalizeLoopDeploymentMode(value: string): Mode {
  const mode = legacyModeOf({ [MODE_VARIABLE]: value });
  if (!mode) throw misconfigured("Cannot use an empty mode: it must be local, self_hosted or cloud");
  return mode as Mode;
}

/** @deprecated Use `client.status()`. The mode is derived from the role, and selects nothing. */
export function resolveLoopDeploymentMode(env: Env = ambientEnv()): RoleStatus & { deploymentMode: Mode } {
  const status = buildDeploymentStatus({ env });
  const derived = status.authority === "embedded" ? "local" : "self_hosted";
  return { ...status, deploymentMode: (legacyModeOf(env) ?? derived) as Mode };
}

/** @deprecated Use `client.status()`. */
export function buildDeploymentStatus({ env }: { env?: Env } = {}): RoleStatus {
  return describeRole(ambientPlan(env));
}

/** @deprecated Use `client.status()`. */
export function deploymentStatusLine(status: RoleStatus): string {
  return Object.entries(status).map(([axis, value]) => `${axis}=${value}`).join(" ");
}

/** @deprecated */
export const loopControlPlaneConfig: Removed = removed("loopControlPlaneConfig", "client.status()");
