import { secretValues } from "../../core/output/scrub.ts";
import { OWN_VARIABLES } from "../../core/roles/variables.ts";
import type { Task } from "../../core/work/protocol.ts";

type Variables = Record<string, string>;

const HOME_BIN_DIRECTORIES = [".local/bin", ".bun/bin", ".cargo/bin", ".npm-global/bin", "bin"];
const SYSTEM_BIN_DIRECTORIES = ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"];

/** Builds the environment of each job from the worker's own. */
export class JobEnvironment {
  readonly #inherited: Variables;
  readonly #role: Variables;
  readonly #workerVariables: Variables;
  readonly #fallbackPath: string[];
  #workerSecrets?: string[];

  /** `role` tells a nested `loops` which authority the job belongs to. */
  constructor(workerVariables: Variables, role: Variables) {
    this.#workerVariables = workerVariables;
    this.#role = role;
    this.#inherited = Object.fromEntries(
      Object.entries(workerVariables).filter(([name]) => !OWN_VARIABLES.includes(name)),
    );
    const { HOME } = workerVariables;
    this.#fallbackPath = [
      ...HOME ? HOME_BIN_DIRECTORIES.map((name) => `${HOME}/${name}`) : [],
      ...SYSTEM_BIN_DIRECTORIES,
    ];
  }

  /** The `PATH` that a target's programs are looked up on. Under a service manager the worker's own is bare. */
  pathFor({ path = this.#inherited.PATH }: Task["target"]): string {
    return [...new Set([...path ? path.split(":") : [], ...this.#fallbackPath])].join(":");
  }

  /** The worker's variables without Loops' own, then the job's `own`, then those that name the run. */
  variablesFor(task: Task, own: Variables): Variables {
    const { cwd } = task.target;
    return {
      ...this.#inherited,
      ...this.#role,
      ...cwd?.startsWith("/") ? { PWD: cwd } : {},
      PATH: this.pathFor(task.target),
      ...own,
      LOOPS_LOOP_ID: task.loopId,
      LOOPS_LOOP_NAME: task.loopName,
      LOOPS_RUN_ID: task.runId,
      LOOPS_SCHEDULED_FOR: task.scheduledFor,
      LOOPS_ATTEMPT: String(task.attempt),
    };
  }

  /** The values to scrub from a job's output, the worker's stripped keys among them. */
  secretsWith(own: Variables): string[] {
    return [...this.#workerSecrets ??= secretValues(this.#workerVariables), ...secretValues(own)];
  }
}
