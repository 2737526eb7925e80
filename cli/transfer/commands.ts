import { command, type CommandGroup, type Flag, type Flags } from "../command.ts";
import { APPLY_COMMAND } from "../definitions/commands.ts";
import { LABEL_FILTER } from "../loops/flags.ts";

/** The flag of every command that brings loops in from elsewhere. */
const ACTIVATE_FLAG = {
  help: "Start the loops at once; without it they arrive held, as their old scheduler may still run",
} as const satisfies Flag;

/** The flags of `loops import`. */
export const IMPORT_FLAGS = {
  crontab: { help: "The file is a crontab; - reads it from standard input" },
  system: { help: "With --crontab: each job names its user (default: judged from the file)" },
  noSystem: { help: "With --crontab: none does" },
  user: { value: "NAME", help: "With a system crontab: take this user's jobs (default: yours)" },
  tz: { value: "ZONE", help: "With a crontab or a file of 0.4: the zone of schedules that name none (default: yours)" },
  machine: { value: "ID", help: "With a crontab or a file of 0.4: run the loops only on this machine" },
  replace: { help: "Overwrite the definitions that differ from the stored ones with their ids" },
  partial: { help: "Go on without the rows that conflict or are blocked" },
  noRuns: { help: "Leave runs and their output out" },
  apply: { help: "Make the changes; without it they are only shown" },
  activate: ACTIVATE_FLAG,
} as const satisfies Flags;

/** The flags of `loops export`. */
export const EXPORT_FLAGS = {
  definitions: { help: 'Write the loops, workflows and routes in the form that "loops apply" reads' },
  label: { ...LABEL_FILTER, help: "With --definitions: only loops that have this label, and their workflows" },
  secrets: { help: "Write secrets too" },
  noRuns: { help: "Leave runs and their output out of the bundle" },
  dryRun: { help: "Only count what the bundle would hold" },
  allowRedacted: { help: "Has no effect: a bundle without secrets is the default" },
  file: { value: "FILE", help: "Where to write" },
} as const satisfies Flags;

/** The commands that move loops in and out. */
export const TRANSFER_COMMANDS: CommandGroup = {
  title: "Files",
  commands: [
    APPLY_COMMAND,
    command({
      path: "import",
      summary: "Take in a bundle, a loops.db of 0.4 or a crontab; shows what it would do unless --apply is given",
      positionals: ["<file>"],
      flags: IMPORT_FLAGS,
      examples: [
        "import loops.json",
        "import ~/.hasna/loops/loops.db --apply",
        "import --crontab crontab.txt",
        "import --crontab - --apply",
      ],
      run: async (call) => (await import("./import.ts")).importFile(call),
    }),
    command({
      path: "export",
      summary: "Write all that the store holds to a bundle, or its definitions to a file",
      flags: EXPORT_FLAGS,
      examples: ["export --file loops.json", "export --definitions --file loops.yaml"],
      run: async (call) => (await import("./export.ts")).exportFile(call),
    }),
    command({
      path: "activate",
      summary: "Resume from now the loops that arrived held: all of them, or one",
      positionals: ["[loop]"],
      flags: { label: LABEL_FILTER },
      examples: ["activate", "activate backup", "activate --label crontab"],
      run: async (call) => (await import("./activate.ts")).activate(call),
    }),
  ],
};
