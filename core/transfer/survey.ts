import { usesWorktree } from "../agents/rights.ts";
import { quote } from "../errors.ts";
import type { Loop } from "../loops/loop.ts";
import type { Place, Target } from "../loops/target.ts";
import type { Records, Table } from "../records.ts";
import type { Route } from "../routes/route.ts";
import { isOpen, type Run } from "../runs/run.ts";
import { placedTarget } from "../workflows/step_job.ts";
import type { Workflow } from "../workflows/workflow.ts";
import type { Blockers } from "./blockers.ts";

/** A path on the source's machine that a record names. */
export interface FileReference {
  path: string;
  kind: "directory" | "file" | "worktree";
  /** The first that needs it, or else the first that names it. */
  usedBy: string;
  references: number;
  /** Something that can still run would fail without it. */
  required: boolean;
}

type User = Pick<FileReference, "usedBy" | "required">;

/** Reads a store's records once, parents first, for attempts that are under way and for the files that they name. */
export class Survey {
  readonly #blockers: Blockers;
  readonly #files = new Map<string, FileReference>();
  /** Where loops start each workflow, by its id. */
  readonly #starts = new Map<string, (User & { place: Place })[]>();

  constructor(blockers: Blockers) {
    this.#blockers = blockers;
  }

  get files(): FileReference[] {
    return [...this.#files.values()];
  }

  see<T extends Table>(table: T, record: Records[T]): void {
    if (table === "runs") this.#seeRun(record as Run);
    else if (table === "loops") this.#seeLoop(record as Loop);
    else if (table === "workflows") this.#seeWorkflow(record as Workflow);
    else if (table === "routes") this.#seeRoute(record as Route);
  }

  /** Notes a path. One that is relative to an unknown directory, or is made up at run time, names no file yet. */
  refer(kind: FileReference["kind"], given: string | undefined, user: User, directory?: string): void {
    const path = given && directory && !given.startsWith("/") ? `${directory}/${given}` : given;
    if (!path?.startsWith("/") || path.includes("${{")) return;
    const known = this.#files.get(kind + path);
    const { usedBy, required } = known && (known.required || !user.required) ? known : user;
    this.#files.set(kind + path, { path, kind, usedBy, required, references: (known?.references ?? 0) + 1 });
  }

  #seeTarget(target: Target, user: User): void {
    const worktree = target.type === "agent" && usesWorktree(target) ? target.worktree : undefined;
    const directory = worktree?.originalCwd ?? target.cwd;
    this.refer("directory", directory, user);
    this.refer("file", target.envFile, user, target.cwd);
    if (target.type !== "agent") return;
    this.refer("file", target.promptFile, user, directory);
    for (const added of target.addDirs ?? []) this.refer("directory", added, user, directory);
    this.refer("worktree", worktree?.path, { ...user, required: false });
  }

  #seeLoop({ internal, name, status, archivedAt, target }: Loop): void {
    if (internal) return;
    const required = archivedAt === undefined && (status === "active" || status === "paused");
    const user = { usedBy: `loop ${quote(name)}`, required };
    this.#seeTarget(target, user);
    if (target.type !== "workflow") return;
    const starts = this.#starts.get(target.workflowId) ?? [];
    starts.push({ ...user, place: target });
    this.#starts.set(target.workflowId, starts);
  }

  #seeWorkflow({ id, status, definition }: Workflow): void {
    const byHand = { usedBy: `workflow ${quote(definition.name)}`, required: true, place: {} };
    for (const { place, usedBy, required } of [...this.#starts.get(id) ?? [], ...status === "active" ? [byHand] : []]) {
      definition.steps.forEach((step, index) => {
        if (step.target.type === "approval") return;
        // An earlier step may make what a later one needs.
        const isFirst = index === 0 && step.dependsOn.length === 0;
        this.#seeTarget(placedTarget(step, step.target, place), { usedBy, required: required && isFirst });
      });
    }
  }

  #seeRoute({ name, archivedName, settings: { projectPath, root = [], addDir = [], todosProject } }: Route): void {
    if (archivedName) return;
    const user = { usedBy: `route ${quote(name)}`, required: true };
    for (const path of [projectPath, todosProject, ...root, ...addDir]) this.refer("directory", path, user);
  }

  #seeRun(run: Run): void {
    const worktree = run.agent?.worktree;
    if (worktree?.kept) this.refer("worktree", worktree.path, { usedBy: `run ${run.id}`, required: false });
    if (!isOpen(run)) return;
    // A workflow or goal between two of its parts is "running" too, but no worker has it.
    if (run.claimToken !== undefined || run.workerId !== undefined || (run.status === "running" && !run.openParts)) {
      this.#blockers.add("running attempt", `run ${run.id} of ${quote(run.loopName)}`);
    }
    const target = run.job?.target;
    if (target && target.type !== "approval" && target.type !== "model") {
      this.#seeTarget(target, { usedBy: `run ${run.id}`, required: run.status === "queued" });
    }
  }
}
