import { command, type CommandGroup } from "../command.ts";

/** The commands that let an AI agent use Loops. */
export const MCP_COMMANDS: CommandGroup = {
  title: "Model Context Protocol",
  commands: [
    command({
      path: "mcp serve",
      aliases: ["mcp"],
      summary: "Serve MCP on stdio; LOOPS_MCP_ALLOW_MUTATIONS=1 adds the tools that change or run something",
      flags: {
        stdio: { help: "Serve on stdin and stdout (the default)" },
        http: { help: "Serve on loopback, with a token" },
        port: { value: "PORT", help: "With --http, the port, or 0 for any free one (default: $MCP_HTTP_PORT or 8890)" },
        tokenFile: { value: "FILE", help: "Read the token from here (default: mcp.token, made in the data directory)" },
      },
      examples: ["mcp", "mcp --http --port 8890"],
      run: async (call) =>
        call.input.http
          ? (await import("./mcp_http.bundle.ts")).serve(call)
          : (await import("./mcp.bundle.ts")).serve(call),
    }),
    command({
      path: "mcp list-tools",
      summary: "List the MCP tools, and which of them need mutations to be allowed",
      examples: ["mcp list-tools"],
      run: async () => (await import("./mcp.bundle.ts")).listTools(),
    }),
  ],
};
