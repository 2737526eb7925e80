import { command, type CommandGroup } from "../command.ts";
import { CREATE_FLAGS, EDIT_FLAGS, LABEL_FILTER, SCHEDULE_FLAGS } from "./flags.ts";

const changes = () => import("./change.ts");
const TRAILING = "The arguments of --cmd with --no-shell; without --cmd, the program and its arguments";

const transition = (verb: "pause" | "resume" | "stop" | "archive" | "unarchive", summary: string, aliases?: string[]) =>
  command({
    path: verb,
    aliases,
    summary,
    positionals: ["<loop>"],
    examples: [`${verb} backup`],
    run: async (call) => (await changes()).transition(call, verb),
  });

const labelling = (mode: "set" | "add" | "remove", summary: string) =>
  command({
    path: `labels ${mode}`,
    summary,
    positionals: ["<loop>", "<labels>..."],
    examples: [`labels ${mode} backup nightly db`],
    run: async (call) => (await changes()).label(call, mode),
  });

/** The commands that define and manage loops. */
export const LOOP_COMMANDS: CommandGroup = {
  title: "Loops",
  commands: [
    command({
      path: "create command",
      summary: "Schedule a command",
      positionals: ["<name>"],
      trailing: TRAILING,
      flags: CREATE_FLAGS.command,
      examples: [
        'create command backup --cron "0 2 * * *" --cmd ./backup.sh',
        'create command ping --every 5m --attempts 3 --cmd "curl -fsS https://example.com"',
        "create command reminder --at +1h --no-shell --cmd echo -- Time to go",
      ],
      run: async (call) => (await import("./create.ts")).create(call, "command"),
    }),
    command({
      path: "create agent",
      summary: "Schedule a headless coding agent",
      positionals: ["<name>"],
      flags: CREATE_FLAGS.agent,
      examples: [
        'create agent tidy --cron @daily --provider claude --prompt "Fix the typos in docs/" --budget 5usd/day --worktree',
        'create agent review --every 6h --provider codex --prompt "Review the last commit" --budget 2m-tokens/week',
      ],
      run: async (call) => (await import("./create.ts")).create(call, "agent"),
    }),
    command({
      path: "create workflow",
      summary: "Schedule a stored workflow",
      positionals: ["<name>"],
      flags: CREATE_FLAGS.workflow,
      examples: ['create workflow nightly --cron "0 3 * * *" --workflow release --input channel=beta'],
      run: async (call) => (await import("./create.ts")).create(call, "workflow"),
    }),
    command({
      path: "list",
      aliases: ["ls"],
      summary: "List loops",
      flags: {
        status: { value: "STATUS", help: "Only active, paused, stopped or expired loops" },
        label: LABEL_FILTER,
        archived: { help: "Only archived loops" },
        all: { help: "Archived loops too" },
        limit: { value: "N", help: "The most to show (default: 100, and all with --json)" },
      },
      examples: ["list", "list --status paused --label nightly"],
      run: async (call) => (await import("./list.ts")).list(call),
    }),
    command({
      path: "show",
      summary: "Show a loop, by name, id or the start of an id",
      positionals: ["<loop>"],
      examples: ["show backup"],
      run: async (call) => (await import("./show.ts")).show(call),
    }),
    command({
      path: "why",
      summary: "Say why a loop did or did not run, and when it will",
      positionals: ["<loop>"],
      examples: ["why backup"],
      run: async (call) => (await import("./show.ts")).why(call),
    }),
    command({
      path: "edit",
      summary: 'Change the settings given and keep the history; "none" clears one',
      positionals: ["<loop>"],
      trailing: TRAILING,
      flags: EDIT_FLAGS,
      examples: ['edit backup --cron "30 3 * * *" --timeout 2h', "edit backup --jitter none --unset-env DEBUG"],
      run: async (call) => (await import("./edit.ts")).edit(call),
    }),
    transition("pause", "Pause a loop; time spent paused owes no runs"),
    transition("resume", "Resume a loop from now, and close its breaker"),
    transition("stop", "End a loop's schedule"),
    command({
      path: "rename",
      summary: "Rename a loop",
      positionals: ["<loop>", "<name>"],
      examples: ["rename backup nightly-backup"],
      run: async (call) => (await changes()).rename(call),
    }),
    transition("archive", "Hide a loop and free its name, keeping its history"),
    transition("unarchive", "Bring an archived loop back", ["restore"]),
    command({
      path: "remove",
      aliases: ["rm"],
      summary: "Delete a loop with its runs and their output",
      positionals: ["<loop>"],
      examples: ["remove backup"],
      run: async (call) => (await changes()).remove(call),
    }),
    labelling("set", "Replace a loop's labels"),
    labelling("add", "Add labels to a loop"),
    labelling("remove", "Remove labels from a loop"),
    command({
      path: "labels clear",
      summary: "Remove all of a loop's labels",
      positionals: ["<loop>"],
      examples: ["labels clear backup"],
      run: async (call) => (await changes()).label(call, "clear"),
    }),
    command({
      path: "schedule preview",
      summary: "List the next times of a schedule, storing nothing",
      flags: {
        ...SCHEDULE_FLAGS,
        from: { value: "TIME", help: "List the times after this one (default: now)" },
        count: { value: "N", help: "How many (default: 5)" },
      },
      examples: ['schedule preview --cron "30 2 * * mon" --tz Europe/Berlin'],
      run: async (call) => (await import("./preview.ts")).preview(call),
    }),
  ],
};
