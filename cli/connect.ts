import type { Embedded } from "../adapters/embedded/open.ts";
import type { LoopsApplication } from "../core/application.ts";
import { messageOf } from "../core/errors.ts";
import type { RolePlan } from "../core/roles/plan.ts";
import { misconfigured, present } from "../core/roles/settings.ts";
import { NO_RUNNER_ONLINE } from "../core/runners/runner.ts";
import { parseDuration } from "../core/schedules/duration.ts";
import { warn } from "./terminal/write.ts";

/** The application behind a command, on either authority. */
export interface Connection {
  app: LoopsApplication;
  close(): Promise<void>;
  /** Set when the store is on this machine. */
  embedded?: Embedded;
}

function timeoutMsOf(env: Record<string, string>): number | undefined {
  const given = present(env.LOOPS_API_TIMEOUT);
  try {
    return given === undefined ? undefined : parseDuration(given);
  } catch (error) {
    throw misconfigured(`Cannot use LOOPS_API_TIMEOUT: ${messageOf(error)}`);
  }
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
    case "remote_client":
    case "runner": {
      const { connectRemote } = await import("../adapters/sdk/remote.ts");
      const app = connectRemote({ apiUrl: plan.apiUrl, apiKey: plan.apiKey, timeoutMs: timeoutMsOf(env) });
      return { app, close: () => Promise.resolve() };
    }
    default:
      throw misconfigured(`Cannot connect as a client in the ${plan.kind} role`);
  }
}

/** Warns when work was just made due on a machine where nothing will pick it up. */
export function warnIfNoDaemon({ embedded }: Connection): void {
  if (embedded?.hasDaemon() === false) {
    warn('No daemon is running, so this will not run; start one with "loops daemon start"');
  }
}

/** Warns when no daemon, or no runner that fits, is there to run this loop. */
export async function warnIfNoWorker(connection: Connection, loopId: string): Promise<void> {
  if (connection.embedded) return warnIfNoDaemon(connection);
  // The write has succeeded, so a key that may not read must not fail the command.
  const why = await connection.app.explainLoop({ id: loopId }).catch(() => undefined);
  if (why?.reasons.includes(NO_RUNNER_ONLINE)) warn(NO_RUNNER_ONLINE);
}
