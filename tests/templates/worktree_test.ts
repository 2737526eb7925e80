import assert from "node:assert/strict";
import { openWorktree } from "../../adapters/agents/worktree.ts";
import { git, makeRepository } from "../agents/support/job.ts";
import { Cli } from "../support/cli.ts";

function subject({ dir }: Cli) {
  const cwd = makeRepository(dir);
  const settings = { cwd, worktree: { mode: "required", path: "shared", branch: "loops/shared" } };
  const env = (run: string) => ({ PATH: "/usr/bin:/bin", LOOPS_WORKFLOW_RUN_ID: run });
  return {
    cwd,
    open: (run: string) =>
      openWorktree({ settings, runId: crypto.randomUUID(), loopName: "a", env: env(run), stateDir: dir }),
    commit: (at: string, message: string) => git(at, "commit", "-qm", message, "--allow-empty"),
    head: (at: string) => git(at, "log", "-1", "--format=%s"),
  };
}

Deno.test("a subject's worktree follows the project from run to run, and loses no work", async () => {
  await using cli = new Cli();
  const { cwd, open, commit, head } = subject(cli);
  const { path } = await open("first");
  Deno.writeTextFileSync(`${path}/notes`, "kept");
  commit(cwd, "Second");
  await open("first");
  assert.equal(head(path), "Start");
  assert.equal((await open("second")).warning, undefined);
  assert.deepEqual([head(path), Deno.readTextFileSync(`${path}/notes`)], ["Second", "kept"]);
  commit(path, "The agent's");
  commit(cwd, "Third");
  assert.match((await open("third")).warning, /holds earlier work/);
  assert.equal(head(path), "The agent's");
});

Deno.test("a subject's worktree is found again after it was deleted or switched, but not once it is another's", async () => {
  await using cli = new Cli();
  const { open, commit, head } = subject(cli);
  const { path } = await open("first");
  commit(path, "The agent's");
  Deno.removeSync(path, { recursive: true });
  await open("second");
  git(path, "switch", "-q", "--detach", "main");
  await open("third");
  assert.equal(head(path), "The agent's");
  git(path, "switch", "-qc", "other");
  Deno.writeTextFileSync(`${path}/notes`, "kept");
  await assert.rejects(open("fourth"), /has changes, and is not on its branch/);
  git(path, "init", "-q", "--bare", "own");
  Deno.writeTextFileSync(`${path}/.git`, `gitdir: ${path}/own\n`);
  await assert.rejects(open("fifth"), /another repository/);
});
