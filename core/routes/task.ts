import { invalid, quote } from "../errors.ts";
import type { Fields } from "./event.ts";
import type { Settings } from "./settings.ts";

const OPT_IN_TAGS = ["auto:route", "route:enabled"];
const OPT_IN_FIELDS = ["route_enabled", "automation_allowed", "automation.allowed"];
const CLOSED = ["blocked", "completed", "done", "cancelled", "canceled", "failed", "archived"];
const MANUAL_TAGS = ["no-auto", "manual", "manual-required", "approval-required"];
const MANUAL_FIELDS = ["no_auto", "manual", "manual_required", "requires_approval", "approval_required"];

/** A task's id becomes an argument of `todos`, so it must not pass for an option. */
export function taskIdOf(fields: Fields): string {
  const id = fields.text("task_id", "id");
  if (id === undefined) throw invalid("Cannot route the event as a task: its data has no id or task_id");
  if (/^[\p{L}\p{N}][\p{L}\p{N}_.:#/@-]{0,199}$/u.test(id)) return id;
  throw invalid(`Cannot route task ${quote(id)}: an id is a letter or digit, then up to 199 of those or _.:#/@-`);
}

/** In lower case. */
export function tagsOf(fields: Fields): string[] {
  const tags = fields.texts("tags", "task_tags").flatMap((list) => list.toLowerCase().split(","));
  return [...new Set(tags.map((tag) => tag.trim()))];
}

/** The tag that keeps a task from agents, if it has one. */
export function forbiddingTag(fields: Fields): string | undefined {
  return tagsOf(fields).find((tag) => CLOSED.includes(tag) || MANUAL_TAGS.includes(tag));
}

/** Why no agent may work on a task, whether or not it opts in. */
export function objectionTo(fields: Fields): string | undefined {
  const status = fields.texts("status", "task_status").find((status) => CLOSED.includes(status.toLowerCase()));
  if (status) return `The task's status is ${status}`;
  const tag = forbiddingTag(fields);
  if (tag) return `The task has the tag ${tag}`;
  const manual = MANUAL_FIELDS.find((name) => fields.isOn(name) || fields.isOn(`automation.${name}`));
  if (manual) return `The task has ${manual} set`;
  const off = OPT_IN_FIELDS.find((name) => fields.isOff(name));
  return off && `The task has ${off} turned off`;
}

/** Why a task may not be routed. */
export function ineligibilityOf(fields: Fields): string | undefined {
  const optsIn = tagsOf(fields).some((tag) => OPT_IN_TAGS.includes(tag)) ||
    OPT_IN_FIELDS.some((name) => fields.isOn(name));
  return objectionTo(fields) ??
    (optsIn ? undefined : "The task does not opt in: it needs the tag auto:route or route_enabled");
}

/** A pull request on GitHub. */
export interface PullRequest {
  repo: string;
  number: string;
}

/** The pull request that a task is about. One that its text merely mentions does not count. */
export function pullRequestOf(fields: Fields): PullRequest | undefined {
  const named = [
    ...fields.texts("pr_url", "github_pr_url", "pull_request_url", "pr_fingerprint"),
    `${fields.text("github_repo", "repo") ?? ""}#${fields.text("pr_number", "github_pr") ?? ""}`,
  ];
  for (const text of named) {
    const match = /^(?:https:\/\/github\.com\/)?(\w[\w.-]{0,99}\/[\w.-]{1,100})(?:#|\/pull\/)(\d{1,10})\b/.exec(text);
    if (match) return { repo: match[1]!.toLowerCase(), number: match[2]! };
  }
  return undefined;
}

export function reviewersOf({ githubReviewer, githubReviewerPool = [] }: Settings): string[] {
  return [githubReviewer ?? [], githubReviewerPool].flat();
}

export function authorOf(fields: Fields): string | undefined {
  return fields.text("pr_author", "github_author");
}

/** Who reviews a task's pull request, or why nobody can. Neither, if no review is asked for. */
export function reviewOf(settings: Settings, fields: Fields): { reviewer?: string; obstacle?: string } {
  const reviewers = reviewersOf(settings);
  if (reviewers.length === 0 || !pullRequestOf(fields)) return {};
  const author = authorOf(fields);
  if (!author) return { obstacle: "The author of the task's pull request is unknown, so no reviewer can be chosen" };
  const reviewer = reviewers.find((login) => login.toLowerCase() !== author.toLowerCase());
  return reviewer ? { reviewer } : { obstacle: `The only reviewer is the pull request's author, ${quote(author)}` };
}
