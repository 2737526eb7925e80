import { command, type CommandGroup } from "../command.ts";
import { LABEL_FILTER } from "../loops/flags.ts";

/** The commands that start, follow and look back on runs. */
export const RUN_COMMANDS: CommandGroup = {
  title: "Runs",
  commands: [
    command({
      path: "runs",
      summary: "List runs, newest first",
      positionals: ["[loop]"],
      flags: {
        status: { value: "STATUS", help: "Only runs with this status, such as failed, skipped or running" },
        label: LABEL_FILTER,
        limit: { value: "N", help: "The most to show (default: 50)" },
        showOutput: { help: "Include each run's output" },
      },
      examples: ["runs backup --status failed"],
      run: async (call) => (await import("./list.ts")).list(call),
    }),
    command({
      path: "logs",
      summary: "Print the output of a run, or of the latest run of a loop or workflow",
      positionals: ["<run>"],
      flags: {
        follow: { short: "f", help: "Go on printing until the run ends" },
        step: { value: "ID", help: "Only the latest attempt at this step of a workflow" },
        raw: { help: "An agent's events as they came, instead of readable progress" },
      },
      examples: ["logs backup -f", "logs release --step build"],
      run: async (call) => (await import("./logs.ts")).logs(call),
    }),
    command({
      path: "run-now",
      summary: "Run a loop once, outside its schedule, and print its output",
      positionals: ["<loop>"],
      flags: {
        schedule: { help: "Queue the run for a worker and return at once" },
        showOutput: { help: "With --json: include the output" },
      },
      examples: ["run-now backup"],
      run: async (call) => (await import("./run_now.ts")).runNow(call),
    }),
    command({
      path: "cancel",
      summary: "Stop a run, or every unfinished run of a loop, with all its processes",
      positionals: ["<run>"],
      flags: { reason: { value: "TEXT", help: "Why, for the run's record" } },
      examples: ["cancel backup"],
      run: async (call) => (await import("./cancel.ts")).cancel(call),
    }),
    command({
      path: "tick",
      summary: "Run what is due now, once, without a daemon",
      examples: ["tick"],
      run: async (call) => (await import("./tick.ts")).tick(call),
    }),
  ],
};
