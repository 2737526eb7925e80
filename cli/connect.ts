import type { Embedded } from "../adapters/embedded/open.ts";
import type { LoopsApplication } from "../core/application.ts";
import { LoopsError } from "../core/errors.ts";
import type { RolePlan } from "../core/roles/plan.ts";
import { warn } from "./terminal/write.ts";

/** The application behind a command, on either authority. */
export interface Connection {
  app: LoopsApplication;
  close(): Promise<void>;
  /** Set when the store is on this machine. */
  embedded?: Embedded;
}

/** Opens the application that a plan names. */
export async function connect(plan: RolePlan, env: Record<string, string>): Promise<Connection> {
  switch (plan.kind) {
    case "embedded_client":
    case "embedded_daemon": {
      const { openEmbedded } = await import("../adapters/embedded/open.ts");
      const embedded = await openEmbedded({ dataDir: plan.dataDir, env, warn });
      return { app: embedded.app, close: () => embedded.close(), embedded };
    }
    default:
      throw new LoopsError("CONFIGURATION_ERROR", "Cannot reach a server: this build has no remote client");
  }
}

/** Warns when work was just made due on a machine where nothing will pick it up. */
export function warnIfNoDaemon({ embedded }: Connection): void {
  if (embedded?.hasDaemon() === false) {
    warn('No daemon is running, so this will not run; start one with "loops daemon start"');
  }
}
