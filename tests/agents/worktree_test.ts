import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { listKeptWorktrees } from "../../adapters/agents/worktree.ts";
import { git, makeRepository, runAgent, standIn, tempDirectory } from "./support/job.ts";

const COMMIT = "git -c user.name=A -c user.email=a@example.com commit -qam Work";

/** A repository, and an agent that runs its prompt as a script and answers with its working directory. */
function project() {
  const directory = tempDirectory();
  const repository = makeRepository(directory.path);
  const stateDir = `${directory.path}/state`;
  const answer = `echo "{\\"type\\":\\"result\\",\\"is_error\\":false,\\"result\\":\\"$(pwd -P)\\"}"`;
  const env = standIn(directory.path, "claude", `sh -e >&2 && ${answer}`);
  const run = (prompt, settings = {}, job = {}) =>
    runAgent({ prompt, cwd: repository, worktree: { mode: "required" }, ...settings }, { env, stateDir, ...job });
  return { ...directory, repository, stateDir, env, run };
}

Deno.test("parallel runs each get a worktree, and leave nothing if they did nothing", async () => {
  using p = project();
  const job = { loopName: "../Ünï ~^: name", env: { ...p.env, GIT_DIR: "/no/such/place" } };
  const settings = { cwd: `${p.repository}/src` };
  const runs = await Promise.all(Array.from({ length: 6 }, () => p.run("test -f a.txt; git status", settings, job)));
  for (const { agent } of runs) {
    assert.deepEqual([agent.failure, agent.warnings, agent.worktree.kept], [undefined, undefined, false]);
    assert.equal(agent.finalText, `${agent.worktree.path}/src`);
  }
  assert.equal(new Set(runs.map(({ agent }) => agent.worktree.branch)).size, 6);
  assert.deepEqual(await listKeptWorktrees(p.stateDir), []);
  assert.equal(git(p.repository, "branch"), "* main");
});

Deno.test("a worktree that holds any kind of work is kept and listed", async () => {
  using p = project();
  git(p.repository, "config", "status.showUntrackedFiles", "no");
  const edit = "echo b > src/a.txt";
  const kinds = [
    edit,
    "echo b > new.txt",
    "mkdir out; echo b > out/report.md",
    `${edit}; ${COMMIT}`,
    `git checkout -q --detach; ${edit}; ${COMMIT}`,
    `${edit}; ${COMMIT}; git checkout -q --detach HEAD~`,
    `${edit}; exit 1`,
  ];
  const kept = [];
  for (const work of kinds) {
    const { agent } = await p.run(work);
    assert.deepEqual([agent.worktree.kept, agent.warnings], [true, undefined], work);
    kept.push(agent.worktree);
  }
  const listed = await listKeptWorktrees(p.stateDir);
  assert.deepEqual(listed.map(({ path }) => path), kept.map(({ path }) => path).sort());
  const { path, branch } = kept[0];
  assert.deepEqual(listed.find((entry) => entry.path === path), { path, branch, repository: p.repository });
  assert.equal(git(p.repository, "status", "--porcelain", "-uall"), "");
});

Deno.test("work that was merged is not kept, and a branch starts from its base", async () => {
  using p = project();
  git(p.repository, "tag", "start");
  const merge = `git -C "${p.repository}" merge -q "$(git rev-parse HEAD)"`;
  assert.equal((await p.run(`echo b > src/a.txt; ${COMMIT}; ${merge}`)).agent.worktree.kept, false);
  const { agent } = await p.run("grep -qx a src/a.txt", { worktree: { mode: "required", base: "start" } });
  assert.deepEqual([agent.failure, agent.worktree.kept], [undefined, false]);
});

Deno.test("without a repository, required starts nothing and auto warns", async () => {
  using p = project();
  const required = await p.run("touch ran", { cwd: p.path });
  assert.deepEqual([required.process.ending, existsSync(`${p.path}/ran`)], ["not_started", false]);
  assert.match(required.process.error, /^Cannot make a worktree of .*not a git repository/);
  const { agent } = await p.run("true", { cwd: p.path, worktree: { mode: "auto" } });
  assert.deepEqual([agent.finalText, agent.worktree], [p.path, undefined]);
  assert.match(agent.warnings[0], /^Ran without a worktree/);
});

Deno.test("the processes of one run, and runs that name a worktree, see each other's work", async () => {
  using p = project();
  const path = `${p.path}/shared`;
  const named = { cwd: path, worktree: { mode: "required", path, branch: "task/1", originalCwd: p.repository } };
  assert.equal((await p.run("true", named)).agent.worktree.kept, true);
  for (const [settings, job] of [[{}, { runId: "same" }], [named, {}]]) {
    await p.run("touch made", settings, job);
    assert.equal((await p.run("test -f made", settings, job)).agent.failure, undefined);
  }
});
