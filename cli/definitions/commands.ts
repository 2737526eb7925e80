import { command } from "../command.ts";

/** The row of `loops apply`. */
export const APPLY_COMMAND = command({
  path: "apply",
  summary: "Make loops, workflows and routes match a YAML or JSON file, all or nothing; - reads standard input",
  positionals: ["<file>"],
  flags: {
    dryRun: { help: "Only show what would change" },
    prune: { help: "Archive what this file once defined and no longer does" },
  },
  examples: ["apply loops.yaml --dry-run", "apply loops.yaml --prune"],
  run: async (call) => (await import("./apply.bundle.ts")).apply(call),
});
