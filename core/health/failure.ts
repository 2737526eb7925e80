import type { FailureClass } from "../agents/outcome.ts";
import { sha256 } from "../canonical.ts";
import { compact } from "../fields.ts";
import { fingerprint } from "../identities.ts";
import type { Loop } from "../loops/loop.ts";
import type { Run, SkipReason } from "../runs/run.ts";
import type { Classification, Failure } from "./schemas.ts";

const SHOWN_LENGTH = 500;
const HASHED_LENGTH = 120;

/** The end of what a run wrote. */
export interface Tail {
  stdout: string;
  stderr: string;
}

const OF_AGENT: Partial<Record<FailureClass, Classification>> = {
  auth: "auth",
  rate_limit: "rate_limit",
  usage_limit: "rate_limit",
  provider_unavailable: "provider_unavailable",
  cap_reached: "budget",
};

const OF_SKIP: Partial<Record<SkipReason, Classification>> = {
  overlap: "skipped_previous_active",
  breaker: "circuit_breaker",
  budget: "budget",
  quota: "rate_limit",
};

/** The first that matches wins. A status code needs a word before it, or every line number 401 would be one. */
const PATTERNS: [Classification, RegExp][] = [
  [
    "preflight",
    /preflight|cannot (?:start|use the account|make a worktree) |(?:command|program|executable|profile) not found/i,
  ],
  ["rate_limit", /rate.?limit|too many requests|quota exceeded|(?:http|status|error|code)\W{0,3}429\b/i],
  [
    "auth",
    /unauthori[sz]ed|api.key|invalid token|permission denied|not logged in|forbidden|(?:http|status|error|code)\W{0,3}40[13]\b/i,
  ],
  ["provider_capacity", /resource.exhausted|overloaded/i],
  ["provider_unavailable", /(?:ENOTFOUND|EAI_AGAIN).{0,80}cursor\.sh/i],
  ["model_not_found", /model.not.found|unknown model|model .{0,80}(?:does not exist|not found)/i],
  ["context_length", /context.(?:length|window)|prompt is too long/i],
  ["schema_response_format", /response.format|json.schema|invalid schema/i],
  ["node_init", /cannot find (?:module|package)|module.not.found|env: .?(?:node|bun|deno).?: no such file/i],
  ["sigsegv", /sigsegv|segmentation fault/i],
];

/** The first 16 hex digits of the hash of some texts, as the fingerprints of filed tasks have them. */
export async function digest(...parts: string[]): Promise<string> {
  return (await sha256(parts.join("\n"))).slice(0, 16);
}

/** Like `digest`, for values of any kind. */
export function jsonDigest(...parts: unknown[]): Promise<string> {
  return digest(...parts.map((part) => JSON.stringify(part)));
}

/** Whether an event's route made the loop. */
export function isRouted({ target }: Loop): boolean {
  return target.type === "workflow" && target.input?.workflowWorkItemId !== undefined;
}

/** Whether the daemon or runner stopped the run as it shut down. */
export function wasInterrupted({ status, error = "" }: Run): boolean {
  return status !== "succeeded" && /Stopped because the \w+ (?:was told to )?shut down/.test(error);
}

/** What a run that did not succeed most likely comes from: first what Loops knows, then what the run said. */
export function classify(run: Run, { stderr, stdout }: Tail): Classification {
  if (run.status === "timed_out") return "timeout";
  if (run.status === "abandoned" || wasInterrupted(run)) return "restart_interrupted";
  const known = (run.reason && OF_SKIP[run.reason]) ?? (run.failureClass && OF_AGENT[run.failureClass]);
  if (known) return known;
  if (run.exitCode === 126 || run.exitCode === 127) {
    return /env: .?(?:node|bun|deno)/.test(stderr) ? "node_init" : "preflight";
  }
  const said = [run.error, stderr, stdout].join("\n");
  return PATTERNS.find(([, pattern]) => pattern.test(said))?.[0] ?? (run.exitCode === 139 ? "sigsegv" : "unknown");
}

/** A run's failure, under a fingerprint that its repeats share. */
export async function failureOf(loop: Loop, run: Run, tail: Tail = { stdout: "", stderr: "" }): Promise<Failure> {
  const found = classify(run, tail);
  const classification = loop.tripped
    ? "circuit_breaker"
    : found === "unknown" && isRouted(loop)
    ? "route_functional"
    : found;
  const cause = (run.error || tail.stderr || tail.stdout).replace(/\d{4}-\d\d-\d\dT\S+/g, "<timestamp>");
  const hash = await digest(
    loop.id,
    classification,
    run.status,
    String(run.exitCode ?? ""),
    cause.slice(0, HASHED_LENGTH),
  );
  const end = (text: string) => text.trim().slice(-SHOWN_LENGTH).toWellFormed() || undefined;
  return {
    classification,
    fingerprint: fingerprint(loop.id, hash),
    runId: run.id,
    evidence: compact({
      error: run.error?.slice(0, SHOWN_LENGTH).toWellFormed(),
      stderr: end(tail.stderr),
      stdout: end(tail.stdout),
      exitCode: run.exitCode,
    }),
  };
}
