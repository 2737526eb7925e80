import { messageOf } from "../../core/errors.ts";
import { ignoresSignal, readProcess } from "./process_table.ts";
import { checkCommand, findProgram, MISSING_INTERPRETER, startError } from "./program.ts";
import type { Child, ChildListener, Command, Spawner } from "./spawner.ts";
import { sleep } from "./timer.ts";

const CATCH_UP_TURNS = 3;
/** What `nohup` and a shell's `&` leave ignored. */
const INHERITED_SIGNALS = [["SIGHUP", 1], ["SIGINT", 2], ["SIGQUIT", 3], ["SIGTERM", 15]] as const;
let signalsChecked = false;

/** Works wherever Deno does, but copies this process's page tables for every job. */
export const portableSpawner: Spawner = { spawn };

function spawn(command: Command, listener: ChildListener): Child {
  const child = start(command);
  let released = false;
  const forward = async (stream: "stdout" | "stderr"): Promise<void> => {
    for await (const bytes of child[stream]) if (!released) listener.onOutput(stream, bytes);
  };
  Promise.allSettled([forward("stdout"), forward("stderr")]).then(() => released || listener.onOutputEnd());
  const exit = child.status.then(
    ({ code, signal }) => listener.onExit(signal ? { signal } : { exitCode: code }),
    () => listener.onExit({}),
  );
  // A job is free to exit without reading its input.
  if (command.stdin) ReadableStream.from([command.stdin]).pipeTo(child.stdin).catch(() => {});
  return {
    pid: child.pid,
    async catchUp(): Promise<void> {
      // Deno has no synchronous read of a pipe, so pending reads get a few turns of the event loop.
      for (let turn = 0; turn < CATCH_UP_TURNS; turn++) await sleep(1);
      if (!readProcess(child.pid)?.alive) await exit;
    },
    release(): void {
      released = true;
      child.unref();
    },
  };
}

function start(command: Command): Deno.ChildProcess {
  checkCommand(command);
  const program = findProgram(command);
  try {
    stopIgnoringSignals();
    return new Deno.Command(program, {
      args: command.argv.slice(1),
      cwd: command.cwd,
      env: command.env,
      clearEnv: true,
      detached: true,
      stdin: command.stdin ? "piped" : "null",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  } catch (error) {
    throw startError(command, error instanceof Deno.errors.NotFound ? MISSING_INTERPRETER : messageOf(error));
  }
}

/** An ignored signal stays ignored in a job, while one with an empty handler returns to its default. */
function stopIgnoringSignals(): void {
  if (signalsChecked) return;
  for (const [name, number] of INHERITED_SIGNALS) if (ignoresSignal(number)) Deno.addSignalListener(name, () => {});
  signalsChecked = true;
}
