import { command, type CommandGroup } from "../command.ts";

/** The commands that put the embedded store behind HTTP. */
export const API_COMMANDS: CommandGroup = {
  title: "HTTP API",
  commands: [
    command({
      path: "api status",
      aliases: ["api"],
      summary: "Show the role that the API would have here; serves nothing",
      examples: ["api status"],
      run: async (call) => (await import("./status.ts")).status(call),
    }),
    command({
      path: "api serve",
      summary: "Serve the embedded store over HTTP, on loopback and with a token, until SIGINT or SIGTERM",
      flags: {
        port: { value: "PORT", help: "The port, or 0 for any free one (default: 8788)" },
        tokenFile: { value: "FILE", help: "Read the token from here (default: api.token, made in the data directory)" },
      },
      examples: ["api serve --port 8788"],
      run: async (call) => (await import("./api.bundle.ts")).serve(call),
    }),
  ],
};
