import { runDaemon } from "../../adapters/daemon/run.ts";
import { type DaemonCall, daemonSettings } from "./settings.ts";

/** `loops daemon run` */
export function run(call: DaemonCall<{ logFile?: boolean }>): Promise<void> {
  const { plan, env, input } = call;
  return runDaemon({ dataDir: plan.dataDir, env, logToFile: input.logFile, ...daemonSettings(call) });
}
