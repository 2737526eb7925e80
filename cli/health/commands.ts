import { command, type CommandGroup, type Flags } from "../command.ts";

const handlers = () => import("./health.bundle.ts");

const LIMIT = { limit: { value: "N", help: "Look at no more loops than this (default: all)" } } as const;

/** The flags that choose loops. */
export const SCOPE_FLAGS = {
  includeInactive: { help: "Also stopped and expired loops" },
  ...LIMIT,
} as const satisfies Flags;

const NO_DAEMON = { noDaemon: { help: "Do not require a daemon or runner to be online" } } as const;
const SCRIPTS = {
  scriptsDir: { value: "DIR", help: "The scripts directory (default: ~/.hasna/loops/scripts)" },
} as const;

/** The flags that say how findings become tasks. */
export const TASK_FLAGS = {
  project: { value: "DIR", help: "The todos project (default: $LOOPS_TASK_PROJECT, else the data directory)" },
  taskList: { value: "SLUG", help: "The task list (default: loop-error-self-heal; for hygiene, loops-hygiene)" },
  maxActions: { value: "N", help: "The most tasks to file in one call (default: 5; for hygiene, 10)" },
  autoRoute: { help: "Let a todos-task route hand the tasks to agents" },
  routeProjectPath: { value: "DIR", help: "Where to work on a finding that has no directory" },
  evidenceDir: { value: "DIR", help: "Also write the result to a file here" },
  dryRun: { help: "Show what would be filed, and change nothing" },
} as const satisfies Flags;

/** The flags of `health scan`. */
export const SCAN_FLAGS = {
  include: { value: "STATUSES", help: "The loop statuses to scan, or all (default: active,paused)" },
  ...LIMIT,
  maxFindings: { value: "N", help: "The most findings to show; all of them count (default: 100)" },
  latestRun: { help: "Report failed runs (default)" },
  noLatestRun: { help: "Do not report failed runs" },
  staleRunningAfter: { value: "DURATION", help: "Also count a run as stuck once it is this old" },
  doctor: { help: "Add the findings of loops doctor (embedded)" },
  daemon: { help: "Require a daemon or runner to be online (default)" },
  ...NO_DAEMON,
  startDaemon: { help: "Start the daemon if it is not running (embedded)" },
  reportDir: { value: "DIR", help: "Write summary.json and report.md below this directory" },
  upsertTodos: { help: "File the findings as tasks" },
  ...TASK_FLAGS,
} as const satisfies Flags;

/** The flags of `health routing-preflight`. An empty value counts as none. */
export const PREFLIGHT_FLAGS = {
  project: { value: "DIR", help: "The todos project (default: this directory)" },
  maxRepairs: { value: "N", help: "Exit 12 if there are more findings (default: 25)" },
  key: { value: "TEXT", help: "Names the report" },
  doctorJson: { value: "FILE", help: "A saved report of todos doctor routing" },
  doctorProject: { value: "ID", help: "Only this project's tasks" },
  status: { value: "STATUSES", help: "Only tasks with these statuses" },
  tag: { value: "TAG", help: "Only tasks with this tag" },
  shard: { value: "I/N", help: "Only this shard" },
  limit: { value: "N", help: "Examine at most this many tasks" },
  evidenceDir: { value: "DIR", help: "Where the report goes (default: .loops/routing-remediation)" },
  undoDir: { value: "DIR", help: "Where undo records go (default: beside the report)" },
} as const satisfies Flags;

/** The commands that judge loops and file what they find. */
export const HEALTH_COMMANDS: CommandGroup = {
  title: "Health",
  commands: [
    command({
      path: "health",
      summary: "Judge every loop; exit 1 if anything is wrong",
      flags: { ...SCOPE_FLAGS, ...NO_DAEMON },
      examples: ["health"],
      run: async (call) => (await handlers()).health(call),
    }),
    command({
      path: "health scan",
      summary: "List findings for a monitor; exit 1 if degraded, 2 if critical",
      flags: SCAN_FLAGS,
      examples: ["health scan --stale-running-after 3h"],
      run: async (call) => (await handlers()).scan(call),
    }),
    command({
      path: "health route-tasks",
      summary: "File a todos task for each finding, a few at a time",
      flags: { ...SCOPE_FLAGS, ...NO_DAEMON, ...TASK_FLAGS },
      examples: ["health route-tasks --dry-run"],
      run: async (call) => (await handlers()).routeHealthTasks(call),
    }),
    command({
      path: "health routing-preflight",
      summary: "The first step of the routing-remediation template",
      flags: PREFLIGHT_FLAGS,
      examples: ["health routing-preflight --max-repairs 10"],
      run: async (call) => (await handlers()).routingPreflight(call),
    }),
    command({
      path: "expectations",
      summary: "Show how each loop, or one, stands; exit 1 if any is not ok",
      positionals: ["[loop]"],
      flags: SCOPE_FLAGS,
      examples: ["expectations backup"],
      run: async (call) => (await handlers()).expectations(call),
    }),
    command({
      path: "hygiene names",
      summary: "Report loops without a canonical name",
      flags: { ...SCOPE_FLAGS, includeStopped: { help: "The same as --include-inactive" } },
      examples: ["hygiene names"],
      run: async (call) => (await handlers()).names(call),
    }),
    command({
      path: "hygiene duplicates",
      summary: "Report loops that share a task, a directory and a schedule",
      flags: SCOPE_FLAGS,
      examples: ["hygiene duplicates"],
      run: async (call) => (await handlers()).duplicates(call),
    }),
    command({
      path: "hygiene scripts",
      summary: "Report loops that run a script from the scripts directory",
      flags: { ...SCOPE_FLAGS, ...SCRIPTS },
      examples: ["hygiene scripts"],
      run: async (call) => (await handlers()).scripts(call),
    }),
    command({
      path: "hygiene route-tasks",
      summary: "File a todos task for each hygiene finding, a few at a time",
      flags: {
        checks: { value: "CHECKS", help: "Some of names,duplicates,scripts, or all (default)" },
        ...SCOPE_FLAGS,
        ...SCRIPTS,
        ...TASK_FLAGS,
      },
      examples: ["hygiene route-tasks --checks duplicates --dry-run"],
      run: async (call) => (await handlers()).routeHygieneTasks(call),
    }),
  ],
};
