import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const LOOPS = fileURLToPath(new URL("../dist/bin/loops", import.meta.url));
const WATCH_MS = 5000;

const LOOPS_TO_CREATE = [
  ["clock", "--every", "2s", "--cmd", "date"],
  ["flaky", "--at", "now", "--attempts", "3", "--retry-delay", "1s", "--cmd", "test -e tried || ! touch tried"],
  ["slow", "--every", "1s", "--overlap", "skip", "--cmd", "sleep 1.5"],
];

const scratch = await Deno.makeTempDir({ prefix: "loops-demo-" });
const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => !/^(HASNA_)?LOOPS_/.test(name));
const env = { ...Object.fromEntries(inherited), LOOPS_DATA_DIR: `${scratch}/data` };
const interrupted = new AbortController();

async function loops(...args: string[]): Promise<void> {
  console.log(`\n$ loops ${args.map((arg) => arg.includes(" ") ? `"${arg}"` : arg).join(" ")}`);
  const { code } = await new Deno.Command(LOOPS, { args, cwd: scratch, env, clearEnv: true }).spawn().status;
  if (code !== 0) throw new Error(`Cannot go on with the demo: loops ${args[0]} exited with status ${code}`);
}

async function runDaemonAWhile(): Promise<void> {
  try {
    await loops("daemon", "start");
    for (const definition of LOOPS_TO_CREATE) await loops("create", "command", ...definition);
    console.log(`\nThe daemon is running them for ${WATCH_MS / 1000} seconds...`);
    await sleep(WATCH_MS, undefined, { signal: interrupted.signal });
    await loops("list");
  } finally {
    await loops("daemon", "stop");
  }
}

// The daemon is detached, so an interrupted demo must still stop it.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  Deno.addSignalListener(signal, () => interrupted.abort());
}
try {
  await runDaemonAWhile();
  await loops("runs");
  await loops("logs", "clock");
  console.log('\nTo try your own: dist/bin/loops create command hello --every 1m --cmd "echo hello"');
} catch (error) {
  if (!interrupted.signal.aborted) throw error;
  Deno.exitCode = 1;
} finally {
  await Deno.remove(scratch, { recursive: true });
}
