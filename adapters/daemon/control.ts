import { LoopsError } from "../../core/errors.ts";
import { sleep } from "../process/timer.ts";
import { daemonFiles, daemonState } from "./state.ts";

export { daemonState };

const CHECK_MS = 10;
const START_PATIENCE_MS = 60_000;
/** After its drain, a daemon still has to stop its jobs and save their results. */
const STOP_MARGIN_MS = 10_000;
const LOG_BYTES_PER_LINE = 2048;

/** Starts a daemon in its own session and waits until it is up. `argv` runs it in the foreground. */
export async function startDaemon(
  { dataDir, env, argv }: { dataDir: string; env: Record<string, string>; argv: string[] },
): Promise<{ started: boolean; alreadyRunning: boolean; pid: number }> {
  const before = daemonState(dataDir);
  if (before.running) return { started: false, alreadyRunning: true, pid: before.pid! };
  (await import("../store/sqlite/open.ts")).makeDataDir(dataDir);
  const { log } = daemonFiles(dataDir);
  Deno.writeFileSync(log, new Uint8Array(), { append: true, mode: 0o600 });
  // A daemon that a job starts must not look like part of that job.
  const { LOOPS_RUN_ID: _, ...ownEnv } = env;
  const child = new Deno.Command("/bin/sh", {
    // The shell opens the log, so that what the daemon prints as it crashes is kept.
    args: ["-c", 'log=$1; shift; exec "$@" >>"$log" 2>&1', "sh", log, ...argv],
    env: ownEnv,
    clearEnv: true,
    detached: true,
    stdin: "null",
    stdout: "null",
    stderr: "null",
  }).spawn();
  child.unref();
  let exitCode: number | undefined;
  child.status.then(({ code }) => exitCode = code);
  for (const deadline = performance.now() + START_PATIENCE_MS; performance.now() < deadline; await sleep(CHECK_MS)) {
    const { pid } = daemonState(dataDir);
    if (pid === child.pid) return { started: true, alreadyRunning: false, pid };
    if (exitCode === undefined) continue;
    if (pid !== undefined) return { started: false, alreadyRunning: true, pid };
    // It lost to a rival that is about to announce itself.
    if (exitCode === new LoopsError("DAEMON_RUNNING", "").exitStatus) continue;
    const cause = (await readDaemonLog(dataDir, 1))[0]?.replace(/^error: /, "");
    throw new LoopsError(exitCode === 78 ? "CONFIGURATION_ERROR" : "ERROR", `Cannot start the daemon: ${cause}`);
  }
  throw new LoopsError("ERROR", `Cannot start the daemon: it did not come up in time; see ${log}`);
}

interface Stopped {
  wasRunning: boolean;
  stopped: boolean;
  forced: boolean;
  pid?: number;
  /** The process groups of the jobs that a killed daemon left. */
  reapedPgids: number[];
}

/** Asks the daemon to drain and waits for it; with `force`, to stop its jobs at once. Kills one that will not go. */
export async function stopDaemon(
  { dataDir, force }: { dataDir: string; force?: boolean },
): Promise<Stopped> {
  const { pid, workerId, drainMs = 0 } = daemonState(dataDir);
  if (pid === undefined) return { wasRunning: false, stopped: false, forced: false, reapedPgids: [] };
  const isUp = (): boolean => daemonState(dataDir).workerId === workerId;
  const signal = async (signals: Deno.Signal[], patienceMs: number): Promise<boolean> => {
    for (const name of signals) if (isUp()) Deno.kill(pid, name);
    for (const deadline = performance.now() + patienceMs; isUp() && performance.now() < deadline;) {
      await sleep(CHECK_MS);
    }
    return !isUp();
  };
  // Two different signals, because two of one kind may arrive as one.
  if (
    await signal(
      force ? ["SIGTERM", "SIGINT", "SIGCONT"] : ["SIGTERM", "SIGCONT"],
      (force ? 0 : drainMs) + STOP_MARGIN_MS,
    )
  ) {
    return { wasRunning: true, stopped: true, forced: false, pid, reapedPgids: [] };
  }
  const stopped = await signal(["SIGKILL"], STOP_MARGIN_MS);
  const embedded = await (await import("../embedded/open.ts")).openEmbedded({ dataDir, env: {}, warn: () => {} });
  const { abandoned } = await embedded.app.recoverLeases({}).finally(embedded.close);
  return { wasRunning: true, stopped, forced: true, pid, reapedPgids: abandoned.flatMap(({ pgid }) => pgid ?? []) };
}

/** The last lines of the daemon's log. */
export async function readDaemonLog(dataDir: string, lines: number): Promise<string[]> {
  try {
    const file = await Deno.open(daemonFiles(dataDir).log);
    const start = await file.seek(
      Math.max(0, (await file.stat()).size - lines * LOG_BYTES_PER_LINE),
      Deno.SeekMode.Start,
    );
    const found = (await new Response(file.readable).text()).split("\n").slice(start > 0 ? 1 : 0).filter(Boolean);
    return found.slice(Math.max(0, found.length - lines));
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return [];
    throw error;
  }
}
