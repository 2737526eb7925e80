import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { blockOf } from "../../core/routes/markers.ts";
import { eventually } from "../support/cli.ts";
import { Machine } from "../support/machine.ts";
import { Todos } from "../support/todos.ts";
import { shellTemplate, standIn, task } from "./support.ts";

const SUCCESS = new URL("../fixtures/agents/codex-success.jsonl", import.meta.url).pathname;
const ready = (id: string, fields = {}) => task(id, fields).data;

/** A home that holds a repository with a remote, and stand-ins for todos and gh. */
class Project extends Machine {
  readonly todos = new Todos();
  readonly repo = `${this.dir}/repo`;

  constructor(...tasks) {
    super();
    this.todos.set({ tasks });
    this.env.PATH = `${this.dir}/bin:${this.todos.directory}:/usr/bin:/bin`;
    Deno.writeTextFileSync(`${this.dir}/.gitconfig`, "[user]\nname = Test\nemail = test@example.com\n");
    this.sh("git init -q --bare origin; git init -qb main repo; cd repo; git commit -q --allow-empty -m start");
    this.sh("git -C repo remote add origin ../origin");
    this.gh(`case "$2" in list) echo [] ;; create) echo https://github.com/o/r/pull/1 ;; esac`);
  }

  sh(script: string): string {
    return execFileSync("/bin/sh", ["-ec", script], { cwd: this.dir, env: this.env, encoding: "utf8" }).trim();
  }

  gh(script: string): void {
    standIn(`${this.dir}/bin`, "gh", `echo "$1 $2" >> ${this.dir}/gh-calls\n${script}`);
  }

  async drain(...flags: string[]) {
    const { code, stdout } = await this.run(["--json", "routes", "drain", "todos-task", ...flags], { cwd: this.repo });
    return { code, ...JSON.parse(stdout) };
  }

  task(id: string) {
    return this.todos.state.tasks.find((task) => task.id === id);
  }

  override async [Symbol.asyncDispose]() {
    await super[Symbol.asyncDispose]();
    this.todos[Symbol.dispose]();
  }
}

Deno.test("identities: a gate reads both prefixes, and the newest marker must match exactly", () => {
  const block = (...lines: string[]) =>
    blockOf({ comments: lines.map((content) => ({ content })) }, "triage", "t", "e");
  assert.equal(block("loops:triage=go task=t event=e\r\nBecause"), undefined);
  assert.equal(block("loops:triage=blocked task=t event=e", "openloops:triage=go task=t event=e", "A note"), undefined);
  assert.match(block("loops:triage=go task=t event=e", "openloops:triage=blocked task=t event=e"), /blocked the task/);
  for (
    const line of ["loops:triage=go task=t", "loops:triage=go task=t2 event=e", "loops:triage=gone task=t event=e"]
  ) {
    assert.match(block("loops:triage=go task=t event=e", line), /must be/);
  }
  assert.match(block("loops:planner=go task=t event=e", "Quoting\nloops:triage=go task=t event=e"), /has none/);
  const comments = [["go", "2030-01-01"], ["blocked", "2030-01-02"]].reverse()
    .map(([verdict, created_at]) => ({ content: `loops:triage=${verdict} task=t`, created_at }));
  assert.match(blockOf({ comments }, "triage", "t"), /blocked the task/);
  assert.match(
    blockOf({ comments: comments.slice(1), metadata: { route_enabled: false } }, "triage", "t"),
    /turned off/,
  );
});

Deno.test("a drain filters, waits for its launch gate, and tidies tasks that cannot run", async () => {
  await using project = new Project();
  const { todos, dir, repo } = project;
  Deno.mkdirSync(`${dir}/plain`);
  const tasks = [
    ready("launch", { tags: [] }),
    ready("manual", { tags: ["auto:route", "manual"] }),
    ready("merged", { pr_url: "https://github.com/o/r/pull/5" }),
    ready("loose", { working_dir: `${dir}/plain` }),
    ...["a", "b", "c"].map((id) => ready(id, { working_dir: repo, task_list_id: id === "c" ? "l1" : undefined })),
  ];
  todos.set({ tasks, lists: [{ id: "l1", slug: "chores" }], projects: [{ path: repo }] });
  project.gh(`echo '{"state":"MERGED"}'`);
  const flags = ["--root", repo, "--root", dir, "--worktree-mode", "required", "--max-active", "1"];
  const gated = await project.drain(...flags, "--launch-gate-blocker", `${repo}::launch`);
  assert.deepEqual([gated.code, gated.blocked, gated.scanned], [0, 1, 0]);
  const rehearsed = await project.drain(...flags, "--dry-run");
  assert.deepEqual([rehearsed.created, project.task("merged").status, project.task("loose").tags], [1, "pending", [
    "auto:route",
  ]]);

  const report = await project.drain(...flags, "--max-dispatch", "2", "--compact", "--evidence-dir", "evidence");
  const kinds = report.results.map(({ taskId, kind }) => `${taskId} ${kind}`);
  assert.deepEqual(kinds, ["launch skipped", "merged freshness-closed", "loose skipped", "a created", "b throttled"]);
  assert.equal(JSON.parse(Deno.readTextFileSync(report.evidencePath)).excludedDisallowedTag, 1);
  assert.deepEqual([project.task("merged").status, project.task("loose").tags], ["completed", ["no-auto"]]);
  const listed = await project.drain("--todos-projects-from-registry", "--task-list", "chores", "--tag", "AUTO:route");
  assert.deepEqual(listed.results.map((result) => result.idempotencyKey), [`todos-task:${repo}:c`]);
});

Deno.test("a todos that is absent or fails is a clear error, and loses no task", async () => {
  await using project = new Project(ready("a"));
  const absent = await project.run(["routes", "drain", "todos-task"], { env: { PATH: "/usr/bin:/bin" } });
  assert.ok(absent.code !== 0 && /todos/.test(absent.stderr), absent.stderr);
  project.todos.set({ failing: ["ready"] });
  assert.match((await project.drain()).error.message, /"todos ready".*database is locked/);
  project.todos.set({ failing: ["inspect"] });
  const { workItem: { id } } = (await project.drain()).results[0];
  await project.run(["tick"]);
  const { item } = await project.json(["routes", "show", id]);
  assert.equal(item.status, "failed");
  assert.match(
    (await project.run(["logs", item.workflowRunId, "--step", "source-task-gate"])).stderr,
    /database is locked/,
  );

  // By the time that it runs again someone has taken the task over, so no agent starts.
  project.todos.set({ failing: [], tasks: [ready("a", { tags: ["manual"] })] });
  await project.text(["routes", "requeue", id, "--reason", "todos is back"]);
  await project.text(["tick"]);
  assert.equal((await project.json(["routes", "show", id])).item.lastReason, "Blocked by step source-task-gate");
});

Deno.test("a scheduled drain routes by a named route", async () => {
  await using project = new Project(ready("a"), ready("b"));
  await (await project.app()).importTemplate(shellTemplate("note", { job: 'echo "$EVENT" >> seen' }));
  await project.text(["routes", "save", "tasks", "--kind", "todos-task", "--template", "note", "--max-active", "1"]);
  await project.text([
    "routes",
    "schedule",
    "todos-task",
    "drain",
    "--at",
    "now",
    "--route",
    "tasks",
    "--max-dispatch",
    "2",
  ]);
  await project.startDaemon();
  await eventually("both tasks", () => project.lines("seen").length === 2);
  assert.deepEqual(project.lines("seen"), ["drain-todos-task-a", "drain-todos-task-b"]);
});

Deno.test("identities: a lifecycle passes loops: markers, hands off from .loops/, and keeps its actor", async () => {
  await using project = new Project(ready("t1"));
  standIn(
    `${project.dir}/bin`,
    "codewith",
    `cat > /dev/null
    case $LOOPS_WORKFLOW_STEP_ID in
      triage|planner) todos --project ${project.repo} comment t1 "loops:$LOOPS_WORKFLOW_STEP_ID=go task=t1 event=drain-todos-task-t1" ;;
      worker) git commit -q --allow-empty -m work; mkdir -p .loops/pr-handoff
        echo "{\\"branch\\":\\"$(git branch --show-current)\\",\\"commit\\":\\"$(git rev-parse HEAD)\\"}" > .loops/pr-handoff/t1.json ;;
    esac >&2
    cat ${SUCCESS}`,
  );
  const { workItem } = (await project.drain("--template", "task-lifecycle", "--pr-handoff")).results[0];
  await project.run(["tick"]);
  const { item } = await project.json(["routes", "show", workItem.id]);
  assert.deepEqual([item.status, item.lastReason], ["succeeded", undefined]);
  const { comments, pointersClearedBy } = project.task("t1");
  assert.match(comments.at(-1).content, /^loops:pr-handoff=done task=t1\n.*pull\/1$/);
  assert.equal(pointersClearedBy, "openloops:task-lifecycle");
  assert.match(project.sh("git -C origin log --all -1 --format='%D %s'"), /^loops\/repo\/t1-\w{8} work$/);
  assert.deepEqual(project.lines("gh-calls"), ["pr list", "pr create"]);
});

Deno.test("identities: a hand-off reads .openloops/ only without .loops/, and files under the old fingerprint", async () => {
  await using project = new Project(ready("t1"));
  const commit = project.sh("cd repo; git switch -qc work; git commit -q --allow-empty -m work; git rev-parse HEAD");
  const handOff = async (directory?: string, fields = {}) => {
    if (directory) {
      Deno.mkdirSync(`${project.repo}/${directory}/pr-handoff`, { recursive: true });
      Deno.writeTextFileSync(
        `${project.repo}/${directory}/pr-handoff/t1.json`,
        JSON.stringify({ branch: "work", commit, ...fields }),
      );
    }
    const { code, stdout } = await project.run(["--json", "routes", "pr-handoff", "--task", "t1"], {
      cwd: project.repo,
    });
    return `${JSON.parse(stdout).state} ${code}`;
  };
  assert.equal(await handOff(), "none 0");
  for (const fields of [{ branch: "main" }, { remote: "elsewhere" }, { commit: "--all" }, { taskId: "t2" }]) {
    assert.equal(await handOff(".openloops", fields), "invalid 1");
  }
  assert.equal(project.sh("git -C origin branch"), "");
  project.gh("echo 'error connecting to the host' >&2; exit 1");
  assert.equal(await handOff(".openloops"), "pending 0");
  const { fingerprint, tags } = project.todos.state.tasks.at(-1);
  assert.deepEqual([fingerprint, tags], [`openloops:pr-handoff:t1:work:${commit}`, ["loops", "pr-handoff"]]);
  project.gh("echo 'not logged in' >&2; exit 1");
  assert.equal(await handOff(), "failed 1");
  assert.equal(await handOff(".loops", { branch: "other" }), "invalid 1");
});
