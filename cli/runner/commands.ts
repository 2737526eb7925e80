import { command, type CommandGroup, type Flags } from "../command.ts";
import { DAEMON_FLAGS } from "../daemon/commands.ts";

const runner = () => import("./runner.bundle.ts");

const IDENTITY_FLAGS = {
  runnerId: { value: "ID", help: "The principal of the runner's key (default: $LOOPS_RUNNER_ID)" },
  apiUrl: { value: "URL", help: "The server (default: $HASNA_LOOPS_API_URL)" },
  envFile: { value: "FILE", help: "Read variables, such as HASNA_LOOPS_API_KEY, from this file" },
} as const satisfies Flags;

/** The flags that set up a runner. */
export const RUNNER_FLAGS = {
  ...IDENTITY_FLAGS,
  label: { value: "LABEL", repeatable: true, help: "Use only these of the key's labels for --runs-on to match" },
  claimScope: { value: "fleet|bound", help: "With bound, take only loops pinned to this runner (default: the key's)" },
  commandConcurrency: DAEMON_FLAGS.commandConcurrency,
  agentConcurrency: DAEMON_FLAGS.agentConcurrency,
  drain: { value: "DURATION", help: "How long jobs may go on once the runner is told to stop (default: 30s)" },
} as const satisfies Flags;

/** The commands that execute a server's jobs, and list who does. */
export const RUNNER_COMMANDS: CommandGroup = {
  title: "Runners",
  commands: [
    command({
      path: "runner run",
      aliases: ["runner"],
      role: "runner",
      summary: "Run a server's jobs on this machine, until SIGINT or SIGTERM",
      flags: { ...RUNNER_FLAGS, idleExitAfterMs: { value: "N", help: "Exit after N milliseconds without a job" } },
      examples: ["runner run --runner-id build-1 --env-file runner.env", "runner --claim-scope bound"],
      run: async (call) => (await runner()).run(call),
    }),
    command({
      path: "runner run-once",
      role: "runner",
      summary: "Run the jobs that are ready, then exit; with status 1 if any failed",
      flags: RUNNER_FLAGS,
      examples: ["runner run-once --runner-id build-1"],
      run: async (call) => (await runner()).runOnce(call),
    }),
    command({
      path: "runner status",
      role: "runner",
      summary: "Check that the server accepts this runner's key, and count its unfinished runs",
      flags: IDENTITY_FLAGS,
      examples: ["runner status --runner-id build-1"],
      run: async (call) => (await runner()).status(call),
    }),
    command({
      path: "runners",
      summary: "List the runners that have connected, and which are online",
      examples: ["runners"],
      run: async (call) => (await import("./list.ts")).list(call),
    }),
  ],
};
