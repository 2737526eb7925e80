import { command, type CommandGroup } from "../command.ts";

/** The commands that save and bring back the embedded store. */
export const BACKUP_COMMANDS: CommandGroup = {
  title: "Backup",
  commands: [
    command({
      path: "backup create",
      summary: "Copy the store to a new file, also while the daemon runs, and verify the copy",
      positionals: ["<file>"],
      examples: ["backup create loops-backup.sqlite"],
      run: async (call) => (await import("./backup.ts")).create(call),
    }),
    command({
      path: "backup restore",
      summary: "Replace the store with a backup, keeping the one that it replaces",
      positionals: ["<file>"],
      flags: { activate: { help: "Resume, from now, the loops that were active (default: they are held)" } },
      examples: ["backup restore loops-backup.sqlite --activate"],
      run: async (call) => (await import("./backup.ts")).restore(call),
    }),
  ],
};
