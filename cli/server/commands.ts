import { command, type CommandGroup, type Flags } from "../command.ts";

/** The flags that set up a server. */
export const SERVER_FLAGS = {
  host: { value: "HOST", help: "The address to listen on (default: $LOOPS_API_HOST or 127.0.0.1)" },
  port: { value: "N", help: "The port; 0 picks a free one (default: $PORT, $LOOPS_API_PORT or 8787)" },
  envFile: { value: "FILE", help: 'Read variables from this file, such as the one that "loops admin init" wrote' },
  metricsPort: { value: "N", help: "Serve Prometheus metrics on this port of 127.0.0.1" },
  alertsAllow: {
    value: "RANGE",
    repeatable: true,
    help: "Let alerts go to this private address or range (default: $LOOPS_ALERTS_ALLOW)",
  },
} as const satisfies Flags;

/** The commands that run the multi-tenant server and read its records. */
export const SERVER_COMMANDS: CommandGroup = {
  title: "Server",
  commands: [
    command({
      path: "server",
      role: "server",
      summary: "Serve the HTTP API and schedule every tenant's loops, until SIGINT or SIGTERM",
      flags: SERVER_FLAGS,
      examples: ["server --env-file server.env"],
      run: async (call) => (await import("./server.bundle.ts")).run(call),
    }),
    command({
      path: "audit",
      summary: "List the tenant's changes and denied requests, newest first",
      flags: {
        decision: { value: "allow|deny", help: "Only changes, or only denials" },
        limit: { value: "N", help: "How many (default: 50)" },
      },
      examples: ["audit --decision deny"],
      run: async (call) => (await import("./audit.ts")).audit(call),
    }),
  ],
};
