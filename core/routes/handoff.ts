import * as z from "zod/mini";
import { invalid, quote } from "../errors.ts";
import { text } from "../fields.ts";
import { CANONICAL, FORMER } from "../identities.ts";

const gitName = () => z.string().check(z.regex(/^\w[\w./@#+-]{0,399}$/, "must be a plain git name"));

/** What a worker leaves to ask for a pull request. An agent wrote it, so nothing in it is trusted. */
export const handoffSchema = () =>
  z.object({
    branch: gitName(),
    commit: z.string().check(z.regex(/^[0-9a-f]{7,64}$/i, "must be a commit's hash")),
    base: z._default(gitName(), "main"),
    remote: z._default(gitName(), "origin"),
    ...z.partial(z.object({
      taskId: z.string(),
      worktreePath: z.string(),
      githubRepo: z.string().check(z.regex(/^\w[\w.-]*\/[\w.-]+$/, "must be owner/name")),
      prUrl: z.string().check(z.regex(/^(https:\/\/\S+\/pull\/\d+)?$/, "must be a pull request's URL")),
      title: text(256),
      body: text(60_000),
      validation: z.unknown(),
    })).shape,
  });

export type Handoff = z.output<ReturnType<typeof handoffSchema>>;

/** Where a task's request may lie below the worker's directory. The first that exists counts. */
export function handoffPaths(taskId: string): string[] {
  const slug = taskId.replace(/[^\w.-]+/g, "-");
  return [CANONICAL, FORMER].flatMap(({ artifactDirectory }) =>
    [...new Set([slug, slug.toLowerCase()])].map((name) => `${artifactDirectory}/pr-handoff/${name}.json`)
  );
}

/** What git says of the place that the worker worked in. */
export interface Checkout {
  /** Its top, and the worker's directory. */
  paths: string[];
  branch?: string;
  remotes: string[];
  defaultBranch?: string;
}

/** Refuses a request for anything but the task's own branch, to one of the repository's own remotes. */
export function checkHandoff(handoff: Handoff, taskId: string, checkout: Checkout): void {
  const { branch, base, remote, worktreePath } = handoff;
  if ((handoff.taskId ?? taskId) !== taskId) throw invalid(`It is for task ${quote(handoff.taskId!)}`);
  if (worktreePath && !checkout.paths.includes(worktreePath)) {
    throw invalid(`It names ${quote(worktreePath)}, which is not the task's worktree`);
  }
  if (branch !== checkout.branch) throw invalid(`It names the branch ${quote(branch)}, which is not the worktree's`);
  if ([base, checkout.defaultBranch, "main", "master"].includes(branch)) {
    throw invalid(`It would push to ${quote(branch)}, which pull requests are merged into`);
  }
  if (!checkout.remotes.includes(remote)) throw invalid(`The repository has no remote ${quote(remote)}`);
}

/** Whether git or gh failed for want of the network, so that the same request may work later. */
export function isNetworkFailure(message: string): boolean {
  return /could not resolve|name resolution|timed out|failed to connect|couldn't connect|error connecting|connection (refused|reset)|network is unreachable|no such host/i
    .test(message);
}
