import { type Command, command, type CommandGroup } from "../command.ts";
import { POLICY_FLAGS, SCHEDULE_FLAGS } from "../loops/flags.ts";
import { DRAIN_FLAGS, ROUTE_FLAGS, ROUTING_FLAGS } from "./flags.ts";

const handlers = () => import("./routes.bundle.ts");

const LIMIT = { value: "N", help: "The most to show (default: 50)" } as const;
const DRY_RUN = { help: "Show what would run, and store nothing" } as const;
const TASK_FLAGS = {
  task: { value: "ID", help: "The task" },
  todosProject: { value: "DIR", help: "Its todos project (default: the current directory)" },
} as const;

const EVENTS = [
  command({
    path: "routes create",
    summary: "Turn one event into one workflow run; the kind is generic or todos-task",
    positionals: ["<kind>"],
    flags: {
      eventJson: { value: "JSON", help: "The event (default: $HASNA_EVENT_JSON, else stdin)" },
      eventFile: { value: "FILE", help: "Read the event from this file" },
      dryRun: DRY_RUN,
      ...ROUTE_FLAGS,
    },
    examples: [
      "routes create generic --event-file event.json --provider claude --max-active 3",
      "routes create todos-task --route tasks",
    ],
    run: async (call) => (await handlers()).create(call),
  }),
  command({
    path: "routes drain",
    summary: "Route the tasks that todos has ready; the kind is todos-task",
    positionals: ["<kind>"],
    flags: { ...DRAIN_FLAGS, dryRun: DRY_RUN, ...ROUTE_FLAGS },
    examples: ["routes drain todos-task --route tasks --max-dispatch 3"],
    run: async (call) => (await handlers()).drain(call),
  }),
  command({
    path: "routes schedule",
    summary: "Create a loop that drains tasks",
    positionals: ["<kind>", "<name>"],
    flags: {
      ...SCHEDULE_FLAGS,
      ...POLICY_FLAGS,
      envFile: { value: "FILE", help: "Variables for the drain; on a runner, its API URL and key" },
      ...DRAIN_FLAGS,
      ...ROUTE_FLAGS,
    },
    examples: ["routes schedule todos-task drain --every 5m --route tasks"],
    run: async (call) => (await handlers()).schedule(call),
  }),
];

const ITEMS = [
  command({
    path: "routes list",
    summary: "List work items, newest first",
    flags: {
      status: { value: "STATUS", help: "Only those with this status" },
      routeKey: { value: "KEY", help: "Only those of generic-event, todos-task or a named generic route" },
      limit: LIMIT,
    },
    examples: ["routes list --status deferred"],
    run: async (call) => (await handlers()).list(call),
  }),
  command({
    path: "routes show",
    summary: "Show a work item",
    positionals: ["<id>"],
    examples: ["routes show 01a2c6d3f2e87b4c"],
    run: async (call) => (await handlers()).show(call),
  }),
  command({
    path: "routes invocations",
    summary: "List the events that were recorded, newest first",
    flags: { limit: LIMIT },
    examples: ["routes invocations"],
    run: async (call) => (await handlers()).invocations(call),
  }),
  command({
    path: "routes requeue",
    summary: "Give a work item that has ended another run",
    positionals: ["<id>"],
    flags: { reason: { value: "TEXT", help: "Why (required)" }, keepAttempts: { help: "Do not reset its counters" } },
    examples: ['routes requeue 01a2c6d3f2e87b4c --reason "the login is renewed"'],
    run: async (call) => (await handlers()).requeue(call),
  }),
  command({
    path: "routes cancel",
    summary: "Cancel a work item that is waiting, or write off one that failed",
    positionals: ["<id>"],
    flags: { reason: { value: "TEXT", help: "Why" } },
    examples: ["routes cancel 01a2c6d3f2e87b4c"],
    run: async (call) => (await handlers()).cancel(call),
  }),
];

const NAMED = [
  command({
    path: "routes save",
    summary: "Create a named route, or replace its settings",
    positionals: ["[name]"],
    flags: {
      file: { value: "FILE", help: "Read it from a JSON or YAML file; flags override it" },
      kind: { value: "KIND", help: "generic (default) or todos-task" },
      description: { short: "d", value: "TEXT", help: "What the route is for" },
      ...ROUTING_FLAGS,
    },
    examples: ["routes save issues --provider claude --event-type issues.opened --max-active 2"],
    run: async (call) => (await handlers()).save(call),
  }),
  command({
    path: "routes named",
    summary: "List the named routes, or show one",
    positionals: ["[name]"],
    examples: ["routes named", "routes named issues"],
    run: async (call) => (await handlers()).named(call),
  }),
  command({
    path: "routes secret",
    summary: "Give a named route a new webhook secret, which is shown once",
    positionals: ["<name>"],
    flags: {
      file: { value: "FILE", help: "Take the secret from this file, or - for stdin" },
      remove: { help: "Remove the secret, so that only API keys can send events" },
    },
    examples: ["routes secret issues"],
    run: async (call) => (await handlers()).secret(call),
  }),
  command({
    path: "routes remove",
    summary: "Delete a named route, and cancel its waiting items",
    positionals: ["<name>"],
    examples: ["routes remove issues"],
    run: async (call) => (await handlers()).remove(call),
  }),
];

const STEPS = [
  command({
    path: "routes gate",
    summary: "A workflow step: exit 12 unless a task may pass the source, triage or planner gate",
    positionals: ["<stage>"],
    flags: { ...TASK_FLAGS, event: { value: "ID", help: "The event that the marker must name" } },
    examples: ["routes gate triage --task 7f3a"],
    run: async (call) => (await handlers()).gate(call),
  }),
  command({
    path: "routes pr-handoff",
    summary: "A workflow step: push the branch that a task's worker left, and open its pull request",
    flags: { ...TASK_FLAGS, projectPath: { value: "DIR", help: "The checkout (default: the current directory)" } },
    examples: ["routes pr-handoff --task 7f3a"],
    run: async (call) => (await handlers()).prHandoff(call),
  }),
  command({
    path: "routes pointers",
    summary: "A workflow step: record on a task that its routed lifecycle went through",
    flags: TASK_FLAGS,
    examples: ["routes pointers --task 7f3a"],
    run: async (call) => (await handlers()).pointers(call),
  }),
  command({
    path: "routes provider-check",
    summary: "A workflow step: exit 75 unless codewith has room for another run",
    flags: {
      cap: { value: "N", help: "The most active runs, if lower than codewith's own limit" },
      authProfile: { value: "NAME", repeatable: true, help: "A login to ask about" },
    },
    examples: ["routes provider-check --cap 4"],
    run: async (call) => (await handlers()).providerCheck(call),
  }),
];

const withAlias = (one: Command): Command => ({ ...one, aliases: [one.path.replace("routes", "route")] });

/** The commands that turn events into workflow runs. */
export const ROUTE_COMMANDS: CommandGroup = {
  title: "Event routes",
  commands: [...EVENTS, ...ITEMS, ...NAMED, ...STEPS].map(withAlias),
};
