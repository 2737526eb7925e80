/** Installs the stand-in for `todos` in a directory of its own. Put `path` in the `PATH` of whatever calls it. */
export class Todos {
  readonly directory = Deno.makeTempDirSync({ prefix: "loops-todos-" });
  readonly path = `${this.directory}:${Deno.env.get("PATH")}`;
  readonly #statePath = `${this.directory}/state.json`;

  /** Takes `tasks`, `lists`, `projects`, `doctor`, and `failing`: the first words of the calls that fail. */
  constructor(state = {}) {
    const program = new URL("todos_program.ts", import.meta.url).pathname;
    const run = `'${Deno.execPath()}' run -A -q --no-config --no-lock '${program}' '${this.#statePath}'`;
    const script = `#!/bin/sh\nDENO_DIR='${this.directory}/cache' exec ${run} "$@"\n`;
    Deno.writeTextFileSync(`${this.directory}/todos`, script, { mode: 0o755 });
    const doctor = { schema_version: "todos.routing_doctor.v1", findings: [] };
    const empty = { tasks: [], lists: [], projects: [], calls: [], failing: [], doctor };
    Deno.writeTextFileSync(this.#statePath, JSON.stringify(empty));
    this.set(state);
  }

  /** All that it holds, and in `calls` the arguments of each call so far. */
  get state() {
    return JSON.parse(Deno.readTextFileSync(this.#statePath));
  }

  /** Replaces parts of the state. A task or a list without a `project` belongs to every project. */
  set(parts) {
    const state = { ...this.state, ...parts };
    state.tasks = state.tasks.map((task) => ({ status: "pending", tags: [], comments: [], ...task }));
    Deno.writeTextFileSync(this.#statePath, JSON.stringify(state));
  }

  [Symbol.dispose]() {
    Deno.removeSync(this.directory, { recursive: true });
  }
}
