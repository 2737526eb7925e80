import { invalid, messageOf, quote } from "../../core/errors.ts";
import { CANONICAL, fingerprint, taskSource } from "../../core/identities.ts";
import { scrubText } from "../../core/output/scrub.ts";
import {
  checkHandoff,
  type Handoff,
  handoffPaths,
  handoffSchema,
  isNetworkFailure,
} from "../../core/routes/handoff.ts";
import { marker } from "../../core/routes/markers.ts";
import { worktreeName } from "../../core/templates/agents.ts";
import { validate } from "../../core/validate.ts";
import { runTool } from "../agents/tool.ts";
import { NO_SCRIPTS, withoutRepository } from "../agents/worktree.ts";
import { statOf } from "../process/stat.ts";
import type { TodosClient } from "../todos/client.ts";

const TOOL_TIMEOUT_MS = 40_000;
const MAX_ARTIFACT_BYTES = 1024 * 1024;

/** The task whose work is handed off. */
export interface HandoffRequest {
  taskId: string;
  /** The user's checkout. Every program runs there, because an agent may have rewritten its worktree's `.git`. */
  projectPath: string;
  todos: TodosClient;
  env: Record<string, string>;
}

/** How a hand-off ended. With `none`, the worker asked for no pull request. */
export interface HandoffResult {
  state: "none" | "done" | "pending" | "invalid" | "failed";
  detail: string;
}

type Run = (...args: string[]) => Promise<string>;

/** The task's worktree, or else the checkout itself. */
async function findCheckout(git: Run, { taskId, projectPath }: HandoffRequest) {
  const entries = (await git("worktree", "list", "--porcelain")).split("\n\n").map((entry) => ({
    top: /^worktree (.+)/m.exec(entry)![1]!,
    branch: /^branch refs\/heads\/(.+)/m.exec(entry)?.[1],
  }));
  const [ownTop, prefix = ""] = (await git("rev-parse", "--show-toplevel", "--show-prefix")).split("\n");
  const { top, branch } = entries.find(({ top }) => top.endsWith(worktreeName(projectPath, taskId))) ??
    entries.find(({ top }) => top === ownTop)!;
  return { top, branch, cwd: `${top}/${prefix}`.replace(/\/$/, "") };
}

async function readHandoff(git: Run, request: HandoffRequest): Promise<Handoff | undefined> {
  const { top, branch, cwd } = await findCheckout(git, request);
  const path = handoffPaths(request.taskId).map((path) => `${cwd}/${path}`).find(statOf);
  if (!path) return undefined;
  const { isFile, size } = await Deno.lstat(path);
  if (!isFile || size > MAX_ARTIFACT_BYTES) throw invalid(`${quote(path)} is not a plain file of at most 1 MiB`);
  const handoff = await validate(handoffSchema(), await new Response(await Deno.readFile(path)).json());
  const head = await git("symbolic-ref", "--short", `refs/remotes/${handoff.remote}/HEAD`).catch(() => undefined);
  const [remotes, defaultBranch] = [(await git("remote")).split("\n"), head?.slice(handoff.remote.length + 1)];
  checkHandoff(handoff, request.taskId, { paths: [top, cwd], branch, remotes, defaultBranch });
  await git("merge-base", "--is-ancestor", handoff.commit, `refs/heads/${branch}`).catch(() => {
    throw invalid(`Commit ${handoff.commit} is not on the branch ${quote(handoff.branch)}`);
  });
  return handoff;
}

/** Pushes the commit, and returns the URL of the branch's pull request, which it opens if there is none. */
async function publish(git: Run, gh: Run, handoff: Handoff, taskId: string): Promise<string> {
  const { branch, commit, remote, base, githubRepo, prUrl, title, body, validation } = handoff;
  await git("push", "--quiet", remote, `${commit}:refs/heads/${branch}`);
  if (prUrl) {
    const { url, headRefName } = JSON.parse(await gh("view", prUrl, "--json", "url,headRefName"));
    if (headRefName === branch) return url;
  }
  const place = [...githubRepo ? ["--repo", githubRepo] : [], "--head", branch];
  const [open] = JSON.parse(await gh("list", ...place, "--state", "open", "--json", "url"));
  if (open) return open.url;
  const checks = validation &&
    `Validation: ${typeof validation === "string" ? validation : JSON.stringify(validation)}`;
  const text = scrubText([body, checks, `Task: ${taskId}`].filter(Boolean).join("\n\n"));
  const heading = scrubText(title || `Task ${taskId}`);
  return (await gh("create", ...place, "--base", base, `--title=${heading}`, `--body=${text}`)).split("\n").at(-1)!;
}

async function attempt(request: HandoffRequest): Promise<HandoffResult> {
  const { taskId, projectPath, todos } = request;
  const env = { ...withoutRepository(request.env), GIT_TERMINAL_PROMPT: "0" };
  const tool = (...start: string[]): Run => async (...args) =>
    (await runTool([...start, ...args], env, TOOL_TIMEOUT_MS)).trimEnd();
  const git = tool("git", "-C", projectPath, ...NO_SCRIPTS);
  const handoff = await readHandoff(git, request).catch(messageOf);
  if (handoff === undefined) return { state: "none", detail: "The worker asked for no pull request" };
  if (typeof handoff === "string") return { state: "invalid", detail: `Cannot use the hand-off: ${handoff}` };
  const { branch, commit } = handoff;
  const subject = `commit ${commit} of ${branch}`;
  try {
    return { state: "done", detail: `Pushed ${subject}: ${await publish(git, tool("gh", "pr"), handoff, taskId)}` };
  } catch (error) {
    const detail = `Cannot hand off ${subject}: ${messageOf(error)}`;
    if (!isNetworkFailure(messageOf(error))) return { state: "failed", detail };
    await todos.upsert({
      fingerprint: fingerprint("pr-handoff", taskId, branch, commit),
      title: `Open the pull request for task ${taskId}`,
      description: `Loops could not reach the network. Push the branch and open its pull request.\n\n${detail}`,
      priority: "high",
      tags: [CANONICAL.taskTag, "pr-handoff"],
      workingDir: projectPath,
      metadata: { source: taskSource("pr-handoff"), task_id: taskId, branch, commit },
    });
    return { state: "pending", detail };
  }
}

/** Turns the worker's request into a pull request, and says on the task how that went. `gh` runs in this directory. */
export async function handOff(request: HandoffRequest): Promise<HandoffResult> {
  const { taskId, todos } = request;
  const result = await attempt(request);
  if (result.state !== "none") {
    await todos.comment(taskId, `${marker("pr-handoff", result.state, taskId)}\n${result.detail}`);
  }
  return result;
}
