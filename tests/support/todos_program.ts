/** A stand-in for the `todos` program. It takes only the calls that Loops makes, and keeps its state in one file. */
const [statePath, ...argv] = Deno.args;
using lock = Deno.openSync(`${statePath}.lock`, { create: true, write: true });
lock.lockSync(true);
const state = JSON.parse(Deno.readTextFileSync(statePath));
state.calls.push(argv);

const option = (name) => argv.includes(name) ? argv[argv.indexOf(name) + 1] : undefined;
const project = argv[0] === "--project" ? argv[1] : undefined;
const words = argv.slice(project ? 2 : 0).filter((word) => word !== "--json");
const ofProject = (records) => records.filter((record) => (record.project ?? project) === project);

function task(id) {
  const found = ofProject(state.tasks).find((task) => task.id === id);
  if (!found) throw new Error(`Task not found: ${id}`);
  return found;
}

function upsert() {
  const fingerprint = option("--fingerprint");
  const list = option("--list");
  if (list && !state.lists.some(({ id }) => id === list)) throw new Error(`Task list not found: ${list}`);
  const earlier = ofProject(state.tasks).find((task) => task.fingerprint === fingerprint);
  if (!earlier) state.tasks.push({ id: `task-${state.tasks.length + 1}`, project, fingerprint, comments: [] });
  const filed = Object.assign(earlier ?? state.tasks.at(-1), {
    title: option("--title"),
    description: option("-d"),
    priority: option("--priority"),
    status: option("--status"),
    task_list_id: list,
    tags: option("--tags").split(","),
    working_dir: option("--working-dir"),
    metadata: JSON.parse(option("--metadata-json")),
  });
  return { task: filed, created: !earlier };
}

const CALLS = {
  projects: () => state.projects,
  ready: () => ofProject(state.tasks).filter(({ status }) => status === "pending").slice(0, Number(option("--limit"))),
  inspect: task,
  "task-lists": () => {
    if (!option("--add")) return ofProject(state.lists);
    state.lists.push({ id: `list-${state.lists.length + 1}`, project, name: option("--add"), slug: option("--slug") });
  },
  task: (action, id) => action === "upsert" ? upsert() : void (task(id).pointersClearedBy = option("--actor")),
  comment: (id, content) => void task(id).comments.push({ content, created_at: new Date().toISOString() }),
  tag: (id, tag) => void task(id).tags.push(tag),
  untag: (id, tag) => void (task(id).tags = task(id).tags.filter((other) => other !== tag)),
  done: (id) => void Object.assign(task(id), { status: "completed", notes: option("--notes") }),
  doctor: () => state.doctor,
};

try {
  if (state.failing.includes(words[0])) throw new Error("database is locked");
  if (!CALLS[words[0]] || (!project && words[0] !== "projects")) throw new Error(`unknown call: ${argv.join(" ")}`);
  const answer = CALLS[words[0]](...words.slice(1));
  console.log(answer !== undefined && argv.includes("--json") ? JSON.stringify(answer) : "Done");
} catch (error) {
  console.error(error.message);
  Deno.exitCode = 1;
}
Deno.writeTextFileSync(`${statePath}.new`, JSON.stringify(state));
Deno.renameSync(`${statePath}.new`, statePath);
