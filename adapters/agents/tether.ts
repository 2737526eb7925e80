/** The end of its input means that the worker is gone. Signals are meant for the worker alone. */
const WATCH = `trap '' HUP INT TERM; read -r _; kill -TERM "-$1" && sleep 2 && kill -KILL "-$1"`;

/**
 * Stops a process group if this process dies before calling the returned function. An agent would otherwise go on
 * spending with nobody to apply its cap or its timeout.
 */
export function tether(leaderPid: number): () => Promise<void> {
  const watcher = new Deno.Command("/bin/sh", {
    args: ["-c", WATCH, "loops-tether", String(leaderPid)],
    cwd: "/",
    clearEnv: true,
    env: { PATH: "/usr/bin:/bin" },
    detached: true,
    stdin: "piped",
    stdout: "null",
    stderr: "null",
  }).spawn();
  let isWatching = true;
  const ended = watcher.status.then(() => isWatching = false);
  return async () => {
    if (isWatching) watcher.kill("SIGKILL");
    // Only once it is dead, or it would take this for the worker's death.
    await ended;
    await watcher.stdin.close();
  };
}
