import { daemonState, readDaemonLog, startDaemon, stopDaemon } from "../../adapters/daemon/control.ts";
import { countsOf } from "../../adapters/daemon/counts.ts";
import type { Answer, Call } from "../command.ts";
import { selfCommand } from "../self.ts";
import { statusSpan } from "../terminal/format.ts";
import { fields } from "../terminal/layout.ts";
import { atMostOne, option, wholeNumber } from "../values.ts";
import { DAEMON_FLAGS } from "./commands.ts";
import { type DaemonCall, daemonSettings, flagsAsTyped } from "./settings.ts";

const DEFAULT_LOG_LINES = 80;

/** `loops daemon start` */
export async function start(call: DaemonCall): Promise<Answer> {
  const { plan: { dataDir }, env, input } = call;
  // Bad settings are refused here, where the user sees it.
  daemonSettings(call);
  // The variables of its file reach it in `env`.
  const { envFile: _, ...flags } = DAEMON_FLAGS;
  const passed = flagsAsTyped(input, flags);
  const argv = [...selfCommand(), "daemon", "run", "--log-file", `--data-dir=${dataDir}`, ...passed];
  const result = await startDaemon({ dataDir, env, argv });
  return {
    json: result,
    text:
      () => [`${result.alreadyRunning ? "The daemon is already running" : "Started the daemon"} (pid ${result.pid})`],
  };
}

/** `loops daemon stop` */
export async function stop({ plan, input }: Call<{ force?: boolean }, "daemon">): Promise<Answer> {
  const result = await stopDaemon({ dataDir: plan.dataDir, force: input.force });
  const { wasRunning, stopped, forced, pid } = result;
  const outcome = stopped ? `${forced ? "Killed" : "Stopped"} the daemon` : "The daemon is still running";
  return {
    json: result,
    text: () => [wasRunning ? `${outcome} (pid ${pid})` : "No daemon is running"],
    exitStatus: Number(wasRunning && !stopped),
  };
}

/** `loops daemon status` */
export async function status({ plan, connect }: Call<unknown, "daemon">): Promise<Answer> {
  const { loops, runs } = await countsOf((await connect()).app);
  const state = daemonState(plan.dataDir);
  const tally = (counts: Record<string, number>) =>
    Object.entries(counts).filter(([, count]) => count > 0).map(([name, count]) => `${count} ${name}`).join(", ");
  return {
    json: { ...state, loops, runs },
    text: () =>
      fields({
        Daemon: state.running
          ? statusSpan("ok", `running (pid ${state.pid})`)
          : statusSpan("warn", state.stale ? "not running; the last one did not stop cleanly" : "not running"),
        Host: state.host,
        Loops: tally(loops) || "none",
        Runs: tally(runs) || "none",
        Log: state.logPath,
      }),
  };
}

/** `loops daemon logs` */
export async function logs({ plan, input }: Call<{ lines?: string; tail?: string }, "daemon">): Promise<Answer> {
  const count = option(input, atMostOne(input, "lines", "tail") ?? "lines", wholeNumber(1)) ?? DEFAULT_LOG_LINES;
  const lines = await readDaemonLog(plan.dataDir, count);
  return { json: { path: daemonState(plan.dataDir).logPath, lines }, text: () => lines };
}
