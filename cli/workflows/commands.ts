import { type Command, command, type CommandGroup } from "../command.ts";
import { RENDER_FLAGS } from "../templates/commands.ts";

const definitions = () => import("./workflow_files.bundle.ts");
const handlers = () => import("./workflows.bundle.ts");

const FILE_FLAGS = {
  name: { value: "NAME", help: "Use this name instead of the file's" },
  preflight: { help: "Also check that each step's program, directory and account are there" },
} as const;
const REASON = { reason: { value: "TEXT", help: "Why, for the run's record" } } as const;
const EXECUTION_FLAGS = {
  schedule: { help: "Queue the run for a worker and return at once" },
  showOutput: { help: "With --json: include each step's output" },
} as const;

const COMMANDS = [
  command({
    path: "workflows validate",
    summary: "Check a JSON or YAML workflow file, or - for stdin",
    positionals: ["<file>"],
    flags: FILE_FLAGS,
    examples: ["workflows validate release.yaml"],
    run: async (call) => (await definitions()).validate(call),
  }),
  command({
    path: "workflows create",
    summary: "Store the workflow in a JSON or YAML file (- for stdin), or the one that a template gives",
    positionals: ["[file]"],
    flags: { ...FILE_FLAGS, template: { value: "ID", help: "Render this template instead" }, ...RENDER_FLAGS },
    examples: [
      "workflows create release.yaml",
      "workflows create --template pr-review --var prNumber=12 --var projectPath=.",
    ],
    run: async (call) => (await definitions()).create(call),
  }),
  command({
    path: "workflows list",
    aliases: ["workflows ls"],
    summary: "List workflows, newest first",
    flags: {
      status: { value: "STATUS", help: "active (default), archived or all" },
      all: { help: "The same as --status all" },
      limit: { value: "N", help: "The most to show (default: all)" },
      offset: { value: "N", help: "How many to pass over" },
    },
    examples: ["workflows list --all"],
    run: async (call) => (await handlers()).list(call),
  }),
  command({
    path: "workflows show",
    summary: "Show a workflow and its steps",
    positionals: ["<workflow>"],
    examples: ["workflows show release"],
    run: async (call) => (await handlers()).show(call),
  }),
  command({
    path: "workflows run",
    summary: "Run a workflow once, and print the output of its steps",
    positionals: ["<workflow>"],
    flags: {
      input: { value: "KEY=VALUE", repeatable: true, help: "A value for ${{ input.KEY }}" },
      idempotencyKey: { value: "KEY", help: "The same key again gives the same run" },
      cwd: { value: "DIR", help: "Where the steps run (default: here; on a server, the runner's directory)" },
      ...EXECUTION_FLAGS,
    },
    examples: ["workflows run release --input channel=beta"],
    run: async (call) => (await handlers()).run(call),
  }),
  command({
    path: "workflows runs",
    summary: "List runs of workflows, newest first",
    positionals: ["[workflow]"],
    flags: { limit: { value: "N", help: "The most to show (default: 50)" } },
    examples: ["workflows runs release"],
    run: async (call) => (await handlers()).runs(call),
  }),
  command({
    path: "workflows inspect",
    summary: "Draw a run's steps with their states and times; a workflow or loop stands for its latest run",
    positionals: ["<run>"],
    examples: ["workflows inspect release"],
    run: async (call) => (await handlers()).inspect(call),
  }),
  command({
    path: "workflows events",
    summary: "List what happened in a run, in order",
    positionals: ["<run>"],
    flags: { limit: { value: "N", help: "The most to show (default: 200)" } },
    examples: ["workflows events release"],
    run: async (call) => (await handlers()).events(call),
  }),
  command({
    path: "workflows approve",
    summary: "Let a run go on past a step that waits for approval",
    positionals: ["<run>", "<step>"],
    flags: REASON,
    examples: ["workflows approve release sign-off"],
    run: async (call) => (await handlers()).decide(call, "approve"),
  }),
  command({
    path: "workflows reject",
    summary: "Fail a step that waits for approval",
    positionals: ["<run>", "<step>"],
    flags: REASON,
    examples: ['workflows reject release sign-off --reason "not on a Friday"'],
    run: async (call) => (await handlers()).decide(call, "reject"),
  }),
  command({
    path: "workflows cancel",
    summary: "Stop a run with all its steps",
    positionals: ["<run>"],
    flags: REASON,
    examples: ["workflows cancel release"],
    run: async (call) => (await handlers()).cancel(call),
  }),
  command({
    path: "workflows recover",
    summary: "Queue a run that carries on one that did not get through, keeping its finished steps",
    positionals: ["<run>"],
    flags: { ...REASON, now: { help: "Run it here and now, and print the output of its steps" } },
    examples: ["workflows recover release --now"],
    run: async (call) => (await handlers()).recover(call),
  }),
  command({
    path: "workflows archive",
    summary: "Free a workflow's name and let nothing new use it",
    positionals: ["<workflow>"],
    examples: ["workflows archive release"],
    run: async (call) => (await handlers()).archive(call),
  }),
  command({
    path: "goal show",
    summary: "Show a goal's plan and evidence; a run, loop or workflow stands for its latest goal",
    positionals: ["<goal>"],
    flags: { step: { value: "ID", help: "The goal of this step of a workflow" } },
    examples: ["goal show fix-tests"],
    run: async (call) => (await handlers()).showGoal(call),
  }),
];

function withSingular(row: Command): Command {
  const singular = [row.path, ...row.aliases ?? []].flatMap((path) =>
    path.startsWith("workflows ") ? path.replace("workflows", "workflow") : []
  );
  return { ...row, aliases: [...row.aliases ?? [], ...singular] };
}

/** The commands for workflows and goals. */
export const WORKFLOW_COMMANDS: CommandGroup = { title: "Workflows and goals", commands: COMMANDS.map(withSingular) };
