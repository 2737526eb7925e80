import { command, type CommandGroup } from "../command.ts";

/** The commands that show what is going on. */
export const DASHBOARD_COMMANDS: CommandGroup = {
  title: "Dashboard",
  commands: [
    command({
      path: "ui",
      summary: "Serve the dashboard on loopback and print a link that signs in; with a server, print its address",
      flags: {
        port: { value: "PORT", help: "The port, or 0 for any free one (default: 8790)" },
        tokenFile: { value: "FILE", help: "Read the token from here (default: ui.token, made in the data directory)" },
      },
      examples: ["ui", "ui --port 0"],
      run: async (call) => (await import("./ui.bundle.ts")).ui(call),
    }),
    command({
      path: "top",
      summary: "Show a live table of loops, failing ones first; off a terminal, print it once",
      positionals: ["[search]"],
      flags: {
        only: { value: "STANDING", help: "Only failing, running, scheduled, paused or ended loops" },
        once: { help: "Print the table once" },
      },
      examples: ["top", "top backup --only failing --once"],
      run: async (call) => (await import("../top/top.bundle.ts")).top(call),
    }),
  ],
};
