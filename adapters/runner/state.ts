import { misconfigured, present } from "../../core/roles/settings.ts";
import { WorkerLocks } from "../worker/locks.ts";

const MAX_NAME_LENGTH = 200;

/** Where a runner keeps what a successor needs to clean up after it. */
export function runnerStateDir(runnerId: string, env: Record<string, string>): string {
  const home = present(env.HOME);
  const base = env.XDG_STATE_HOME?.startsWith("/") ? env.XDG_STATE_HOME : home && `${home}/.local/state`;
  if (!base) throw misconfigured("Cannot find the runner's state directory: set HOME or XDG_STATE_HOME");
  const name = encodeURIComponent(runnerId.toWellFormed()).replace(/^\./, "%2E").slice(0, MAX_NAME_LENGTH);
  return `${base}/loops/runner/${name}`;
}

/** The locks of every process of one runner on this machine. */
export function runnerLocks(stateDir: string): WorkerLocks {
  return new WorkerLocks(`${stateDir}/workers`);
}
