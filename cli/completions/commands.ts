import { command, type CommandGroup } from "../command.ts";

/** The command that teaches a shell the others. */
export const COMPLETION_COMMANDS: CommandGroup = {
  title: "Shell",
  commands: [
    command({
      path: "completions",
      ignoresSettings: true,
      summary: "Print the completion script for bash, zsh or fish",
      positionals: ["<shell>"],
      examples: ["completions bash", "completions fish"],
      run: async ({ input }) => (await import("./completions.bundle.ts")).completions(input.shell),
    }),
  ],
};
