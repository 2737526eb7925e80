import { daemonState } from "../../adapters/daemon/control.ts";
import { describeRole } from "../../core/roles/status.ts";
import type { Answer, Call } from "../command.ts";
import { fields } from "../terminal/layout.ts";
import { VERSION } from "../version.ts";

/** `loops status` */
export function status({ plan }: Call): Answer {
  const role = describeRole(plan);
  const local = plan.kind === "embedded_client"
    ? { dataDir: plan.dataDir, daemon: daemonState(plan.dataDir) }
    : undefined;
  return {
    json: { ...role, version: VERSION, ...local },
    text: () =>
      fields({
        Version: VERSION,
        Authority: role.authority,
        Transport: role.transport,
        Persistence: role.persistence,
        "Process role": role.processRole,
        Tenancy: role.authTenant,
        Topology: role.topology,
        Readiness: role.readiness,
        "Data directory": local?.dataDir,
        Daemon: local && (local.daemon.running ? `running (pid ${local.daemon.pid})` : "not running"),
      }),
  };
}
