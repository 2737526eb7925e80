import type { Place } from "../../core/loops/target.ts";
import { secretValues } from "../../core/output/scrub.ts";
import { OWN_VARIABLES } from "../../core/roles/variables.ts";
import type { Task } from "../../core/work/protocol.ts";

type Variables = Record<string, string>;

const HOME_BIN_DIRECTORIES = [".local/bin", ".bun/bin", ".cargo/bin", ".npm-global/bin", "bin"];
const SYSTEM_BIN_DIRECTORIES = ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"];

/** A worker that a job started must not pass on where that job stood. */
const OF_AN_OUTER_JOB = /^LOOPS_(OUTPUT$|WORKFLOW_|GOAL_(ID|OBJECTIVE|NODE_|FEEDBACK))/;

/** Where this build's `loops` is, for the steps of templates, which call it wherever it was installed. */
function ownDirectory(): string {
  return Deno.build.standalone ? Deno.execPath().replace(/\/[^/]*$/, "") : `${import.meta.dirname}/bin`;
}

/** Builds the environment of each job from the worker's own. */
export class JobEnvironment {
  /** Where this worker keeps worktrees and the output files of steps. */
  readonly stateDir: string;
  readonly #inherited: Variables;
  readonly #role: Variables;
  readonly #workerVariables: Variables;
  readonly #fallbackPath: string[];
  #workerSecrets?: string[];

  /** `role` tells a nested `loops` which authority the job belongs to. */
  constructor(workerVariables: Variables, role: Variables, stateDir: string) {
    this.stateDir = stateDir;
    this.#workerVariables = workerVariables;
    this.#role = role;
    this.#inherited = Object.fromEntries(
      Object.entries(workerVariables).filter(([name]) => !OWN_VARIABLES.includes(name) && !OF_AN_OUTER_JOB.test(name)),
    );
    const { HOME } = workerVariables;
    this.#fallbackPath = [
      ...HOME ? HOME_BIN_DIRECTORIES.map((name) => `${HOME}/${name}`) : [],
      ...SYSTEM_BIN_DIRECTORIES,
    ];
  }

  /** The `PATH` that a target's programs are looked up on. Under a service manager the worker's own is bare. */
  pathFor({ path = this.#inherited.PATH, command }: Place & { command?: string }): string {
    const own = command === "loops" ? [ownDirectory()] : [];
    return [...new Set([...path ? path.split(":") : [], ...this.#fallbackPath, ...own])].join(":");
  }

  /** What cron would give a job of this worker's user. */
  async cronVariables(): Promise<Variables> {
    return (await import("./like_cron.bundle.ts")).cronVariables(this.#inherited);
  }

  /** What any process starts with: the worker's variables without Loops' own, or `base`. */
  variablesAt(place: Place, base?: Variables): Variables {
    const { cwd } = place;
    return {
      ...base ?? this.#inherited,
      ...this.#role,
      ...cwd?.startsWith("/") ? { PWD: cwd } : {},
      PATH: base?.PATH ?? this.pathFor(place),
    };
  }

  /** Those, then the job's `own`, then the variables that name the run. */
  variablesFor(task: Task, own: Variables, base?: Variables): Variables {
    return {
      ...this.variablesAt(task.target, base),
      ...own,
      ...task.variables,
      LOOPS_LOOP_ID: task.loopId,
      LOOPS_LOOP_NAME: task.loopName,
      LOOPS_RUN_ID: task.runId,
      LOOPS_SCHEDULED_FOR: task.scheduledFor,
      LOOPS_ATTEMPT: String(task.attempt),
    };
  }

  /** Where a step may write its outputs. The file is made only if it does. */
  outputsPath(runId: string): string {
    Deno.mkdirSync(`${this.stateDir}/outputs`, { recursive: true, mode: 0o700 });
    return `${this.stateDir}/outputs/${runId}`;
  }

  /** The values to scrub from a job's output, the worker's stripped keys among them. */
  secretsWith(own: Variables): string[] {
    return [...this.#workerSecrets ??= secretValues(this.#workerVariables), ...secretValues(own)];
  }
}
