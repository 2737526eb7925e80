import { command, type CommandGroup, type Flags } from "../command.ts";

const control = () => import("./control.ts");

/** The flags that set up a daemon, in the foreground or not. */
export const DAEMON_FLAGS = {
  drain: { value: "DURATION", help: "How long jobs may go on once the daemon is told to stop (default: 30s)" },
  commandConcurrency: { value: "N", help: "The most commands that run at once (default: 256)" },
  agentConcurrency: { value: "N", help: "The most agents that run at once (default: 8)" },
  label: { value: "LABEL", repeatable: true, help: "A label for --runs-on to match" },
  machineId: { value: "ID", help: "The id for --machine to match" },
  envFile: { value: "FILE", help: "Read variables, such as the keys of agents, from this file" },
} as const satisfies Flags;

/** The commands that run and control the embedded scheduler. */
export const DAEMON_COMMANDS: CommandGroup = {
  title: "Daemon",
  commands: [
    command({
      path: "daemon start",
      role: "daemon",
      summary: "Start the scheduler in the background",
      flags: DAEMON_FLAGS,
      examples: ["daemon start"],
      run: async (call) => (await control()).start(call),
    }),
    command({
      path: "daemon run",
      role: "daemon",
      summary: "Run the scheduler in the foreground, until SIGINT or SIGTERM",
      flags: { ...DAEMON_FLAGS, logFile: { help: "Log to daemon.log in the data directory, not to stderr" } },
      examples: ["daemon run --drain 2m"],
      run: async (call) => (await import("./daemon.bundle.ts")).run(call),
    }),
    command({
      path: "daemon stop",
      role: "daemon",
      summary: "Stop the scheduler, letting its jobs drain",
      flags: { force: { help: "Do not wait for jobs" } },
      examples: ["daemon stop"],
      run: async (call) => (await control()).stop(call),
    }),
    command({
      path: "daemon status",
      role: "daemon",
      summary: "Say whether the scheduler is running, with counts of loops and runs",
      examples: ["daemon status"],
      run: async (call) => (await control()).status(call),
    }),
    command({
      path: "daemon logs",
      role: "daemon",
      summary: "Print the end of the scheduler's log",
      flags: {
        lines: { short: "n", value: "N", help: "How many lines (default: 80)" },
        tail: { value: "N", help: "The same as --lines" },
      },
      examples: ["daemon logs -n 20"],
      run: async (call) => (await control()).logs(call),
    }),
  ],
};
