import * as z from "zod/mini";
import { PROVIDERS } from "../agents/providers.ts";
import { invalid, messageOf, quote } from "../errors.ts";
import { integer, list, text } from "../fields.ts";
import { normalizeLabels } from "../loops/labels.ts";
import { argument, variables } from "../loops/target.ts";
import { parseDuration } from "../schedules/duration.ts";

export const ROUTE_KINDS = ["generic", "todos-task"] as const;
export const ROLES = ["triage", "planner", "worker", "verifier"] as const;

/** The most attempts at one work item. */
export const MAX_ATTEMPTS = 8;

const word = () => text(200, 1);
const words = () => list(word(), 100);
const cap = () => integer(1, 1_000_000);

/** An absolute path that says where it leads, so that it can be compared as text. */
export const directory = () =>
  text(4096, 1).check(z.regex(/^(?!.*\/\.\.(\/|$))\//s, 'must be an absolute path without ".."'));

const agentFields = () => ({
  provider: z.enum(PROVIDERS),
  /** Each is `field=value:provider[:profiles]`. The first that an event matches applies. */
  providerRule: list(text(2000, 1), 100),
  authProfile: word(),
  authProfilePool: words(),
  account: word(),
  accountPool: words(),
  accountTool: word(),
  triageAuthProfile: word(),
  plannerAuthProfile: word(),
  workerAuthProfile: word(),
  verifierAuthProfile: word(),
  triageAccount: word(),
  plannerAccount: word(),
  workerAccount: word(),
  verifierAccount: word(),
  model: word(),
  variant: word(),
  agent: word(),
  addDir: list(directory(), 100),
  timeout: word(),
  verifierIdleTimeout: word(),
  permissionMode: z.enum(["default", "plan", "auto", "bypass"]),
  sandbox: z.enum(["read-only", "workspace-write", "danger-full-access", "enabled", "disabled"]),
  allowTool: words(),
  allowCommand: words(),
  safetyReason: text(2000, 1),
  manualBreakGlass: z.boolean(),
  worktreeMode: z.enum(["auto", "required", "off", "main"]),
  worktreeRoot: directory(),
  worktreeBranchPrefix: word(),
});

/** All that a route decides. Its keys are the flags' names in camelCase. */
export const settingsSchema = () =>
  z.strictObject({
    kind: z._default(z.enum(ROUTE_KINDS), "generic"),
    ...z.partial(z.object({
      template: word(),
      var: variables(argument()),
      eventType: words(),
      projectPath: directory(),
      /** The directories in which an event may name its project. The first serves if it names none. */
      root: list(directory(), 100),
      projectGroup: word(),
      namePrefix: text(60, 1),
      runsOn: list(text(64, 1), 32),
      machine: word(),
      /** The `PATH` of whoever made the route. */
      path: argument(),
      maxActive: cap(),
      maxActiveScope: word(),
      maxActivePerProject: cap(),
      maxActivePerProjectGroup: cap(),
      maxPerProfile: integer(0, 1_000_000),
      providerActiveCap: cap(),
      providerAdmissionCheck: z.boolean(),
      maxAttempts: integer(1, MAX_ATTEMPTS),
      ...agentFields(),
      todosProject: directory(),
      prHandoff: z.boolean(),
      githubReviewer: word(),
      githubReviewerPool: words(),
    })).shape,
  });

export type Settings = z.output<ReturnType<typeof settingsSchema>>;

/** Gives events with one value in one field another provider, and perhaps its own profiles. */
export interface ProviderRule {
  field: string;
  value: string;
  provider: typeof PROVIDERS[number];
  profiles?: string[];
}

const RULE = new RegExp(`^([^=]+)=(.+?):(${PROVIDERS.join("|")})(?::(.+))?$`);

export function parseRule(rule: string): ProviderRule {
  const [, field, value, provider, profiles] = RULE.exec(rule.trim()) ?? [];
  if (!field) {
    const form = `field=value:provider[:profiles], with one of ${PROVIDERS.join(", ")}`;
    throw invalid(`Cannot read the provider rule ${quote(rule)}: expected ${form}`);
  }
  return {
    field: field.trim(),
    value: value!.trim(),
    provider: provider as ProviderRule["provider"],
    profiles: profiles?.split(",").map((profile) => profile.trim()).filter(Boolean),
  };
}

/** A time limit in milliseconds, or null for none. */
export function limitMsOf(limit: string): number | null {
  return /^(none|unlimited)$/i.test(limit.trim()) ? null : parseDuration(limit);
}

/** Refuses settings that do not fit together. */
export function checkSettings(settings: Settings): void {
  const { kind, projectPath, root, providerRule = [], runsOn = [] } = settings;
  if (projectPath === undefined && !root?.length) throw invalid("Cannot route events without a projectPath or a root");
  providerRule.forEach(parseRule);
  normalizeLabels(runsOn);
  for (const key of ["timeout", "verifierIdleTimeout"] as const) {
    try {
      if (settings[key] !== undefined) limitMsOf(settings[key]);
    } catch (error) {
      throw invalid(`Invalid ${key}: ${messageOf(error)}`);
    }
  }
  const forTasks = (["todosProject", "prHandoff", "githubReviewer", "githubReviewerPool"] as const)
    .find((key) => settings[key]);
  if (forTasks && kind !== "todos-task") throw invalid(`Cannot use ${forTasks} in a ${kind} route: it is for tasks`);
}
