import * as z from "zod/mini";
import { integer, list, text } from "../fields.ts";
import { PROVIDERS } from "./providers.ts";

export { checkAgent } from "./check.ts";
export { type Provider, providerFacts, PROVIDERS } from "./providers.ts";
export { describeAgent, sessionContract } from "./rights.ts";

/** The longest prompt, in characters; for a prompt file, in bytes. */
export const MAX_PROMPT_LENGTH = 1_000_000;

export const WORKTREE_MODES = ["auto", "required", "off", "main"] as const;
export const PERMISSION_MODES = ["default", "plan", "auto", "bypass"] as const;
export const SANDBOXES = ["read-only", "workspace-write", "danger-full-access", "enabled", "disabled"] as const;

const name = () => text(200, 1);
const path = () => text(4096, 1);
const reason = () => text(2000);
const usdPerMillion = () => z.number().check(z.gte(0), z.lte(1e6));
const optional = <Shape extends Record<string, z.ZodMiniType>>(shape: Shape) => z.partial(z.strictObject(shape));

const worktreeSchema = () =>
  z.strictObject({
    /** `off` and `main` both mean the directory itself. */
    mode: z.enum(WORKTREE_MODES),
    ...optional({
      /** The revision that the branch starts from, instead of `HEAD`. */
      base: name(),
      /** With `branch`, one worktree that runs share, which is never removed. */
      path: path(),
      branch: text(400, 1),
      /** The directory in the checkout, when the target's `cwd` already names the one in the worktree. */
      originalCwd: path(),
      // Notes that 0.4 wrote beside these. Nothing reads them.
      enabled: z.boolean(),
      cwd: path(),
      repoRoot: path(),
      root: path(),
      reason: reason(),
    }).shape,
  });

/** A worktree that several processes use in turn. It is named after the run that they are parts of. */
export const workspaceSchema = () => z.object({ runId: z.string(), worktree: worktreeSchema() });

export type Workspace = z.output<ReturnType<typeof workspaceSchema>>;

/** The fields that only an agent's target has. */
export const agentFields = () => ({
  provider: z.enum(PROVIDERS),
  ...optional({
    prompt: text(MAX_PROMPT_LENGTH),
    /** Read by the worker at each run, relative to `cwd`. */
    promptFile: path(),
    /** The file that a 0.4 prompt was copied from. */
    promptSource: z.strictObject({ type: z.literal("file"), path: path() }),
    model: name(),
    /** The reasoning effort. */
    variant: name(),
    agent: name(),
    authProfile: name(),
    addDirs: list(path(), 100),
    extraArgs: z.array(z.string()).check(z.maxLength(0, "must be empty")),
    configIsolation: z.enum(["safe", "none"]),
    permissionMode: z.enum(PERMISSION_MODES),
    sandbox: z.enum(SANDBOXES),
    /** Whether commands in the `workspace-write` sandbox reach the network. */
    network: z.boolean(),
    manualBreakGlass: z.boolean(),
    safetyReason: reason(),
    allowlist: optional({
      tools: list(name(), 100),
      /** The first words of each command that may run. */
      commands: list(name(), 100),
      safetyReason: reason(),
      /** As 0.4 wrote it. The lists are enforced all the same. */
      enforcement: z.literal("metadata_only"),
    }),
    maxTurns: integer(1, 100_000),
    worktree: worktreeSchema(),
    /** Prices tokens where the provider names no cost. */
    price: z.strictObject({ inputUsdPerMillion: usdPerMillion(), outputUsdPerMillion: usdPerMillion() }),
    routing: optional({
      projectPath: path(),
      projectGroup: text(1024),
      taskId: text(1024),
      eventId: text(1024),
      eventType: text(1024),
      eventSource: text(1024),
      role: text(1024),
    }),
  }).shape,
});

/** All that decides how an agent runs. */
export type AgentSettings = z.output<z.ZodMiniObject<ReturnType<typeof agentFields>>> & {
  cwd?: string;
  account?: { profile: string; tool?: string };
  timeoutMs: number | null;
};

/** Names the provider account that a usage limit holds, such as `claude` or `codewith/work/second`. */
export function accountKey({ provider, account, authProfile }: AgentSettings): string {
  const parts = [provider, account?.profile ?? "", authProfile ?? ""];
  return parts.map(encodeURIComponent).join("/").replace(/\/+$/, "");
}
