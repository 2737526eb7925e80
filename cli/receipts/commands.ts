import { command, type CommandGroup } from "../command.ts";

const handlers = () => import("./receipts.ts");

/** The commands for the evidence that jobs and other schedulers file. */
export const RECEIPT_COMMANDS: CommandGroup = {
  title: "Receipts",
  commands: [
    command({
      path: "receipts write",
      summary: "File or replace the receipt of a run, from JSON",
      flags: { file: { value: "FILE", help: "Where to read it, or - for stdin (default)" } },
      examples: ["receipts write --file receipt.json"],
      run: async (call) => (await handlers()).write(call),
    }),
    command({
      path: "receipts read",
      summary: "Show the receipt of a run",
      positionals: ["<run>"],
      examples: ["receipts read 01a2c6d3f2e87b4c9d1e5a6f3b8c0d27"],
      run: async (call) => (await handlers()).read(call),
    }),
    command({
      path: "receipts list",
      summary: "List receipts, newest first",
      flags: {
        loopId: { value: "ID", help: "Only those of this loop" },
        repo: { value: "PATH", help: "Only those of this repository" },
        taskId: { value: "ID", help: "Only those that name this task" },
        knowledgeId: { value: "ID", help: "Only those that name this knowledge record" },
        status: { value: "STATUS", help: "Only those with this status" },
        limit: { value: "N", help: "The most to show (default: 50)" },
      },
      examples: ["receipts list --status failed"],
      run: async (call) => (await handlers()).list(call),
    }),
  ],
};
