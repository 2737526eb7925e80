import { quote } from "../errors.ts";
import { compact } from "../fields.ts";
import { CANONICAL } from "../identities.ts";
import { providerFacts } from "./providers.ts";
import type { AgentSettings } from "./target.ts";

/** What an agent may do once the defaults are applied. Each provider turns this into its own flags. */
export interface Rights {
  /** Nothing confines it, which needs break-glass. */
  unconfined: boolean;
  writes: boolean;
  /** The operating-system sandbox around its commands, if there is one. */
  sandbox?: "read-only" | "workspace-write" | "enabled";
  /** Whether commands in the sandbox reach the network. */
  network: boolean;
  isolated: boolean;
  /** Empty for the provider's own set. */
  tools: string[];
  commands: string[];
}

function sandboxOf({ provider, permissionMode, sandbox }: AgentSettings): AgentSettings["sandbox"] {
  if (sandbox || provider === "cursor") return sandbox ?? "enabled";
  if (!providerFacts(provider).sandboxes.includes("workspace-write")) return undefined;
  if (permissionMode === "bypass") return "danger-full-access";
  return permissionMode === "plan" ? "read-only" : "workspace-write";
}

/** What these settings let an agent do. */
export function rightsOf(settings: AgentSettings): Rights {
  const { provider, permissionMode, allowlist } = settings;
  const sandbox = sandboxOf(settings);
  const lifted = sandbox === "danger-full-access" || sandbox === "disabled";
  // Codex never asks for approval, so inside its sandbox there is nothing left to bypass.
  const bypasses = permissionMode === "bypass" && sandbox !== "read-only" && sandbox !== "workspace-write";
  return {
    unconfined: lifted || bypasses,
    writes: permissionMode !== "plan" && sandbox !== "read-only",
    sandbox: lifted ? undefined : sandbox,
    network: settings.network ?? (provider === "codewith" && sandbox === "workspace-write"),
    isolated: settings.configIsolation !== "none" && providerFacts(provider).isolates !== undefined,
    tools: allowlist?.tools ?? [],
    commands: allowlist?.commands ?? [],
  };
}

/** Why the agent has its allow-list or its break-glass rights. */
export function safetyReasonOf({ safetyReason, allowlist }: AgentSettings): string | undefined {
  return safetyReason?.trim() || allowlist?.safetyReason?.trim() || undefined;
}

/** Whether each run asks for a git worktree. */
export function usesWorktree({ worktree }: Pick<AgentSettings, "worktree">): boolean {
  return worktree?.mode === "auto" || worktree?.mode === "required";
}

const listed = (values: readonly string[]): string => values.map(quote).join(", ");

function describeFiles({ addDirs = [] }: AgentSettings, { writes, sandbox }: Rights): string {
  const places = `its working directory${addDirs.length > 0 ? ` and ${listed(addDirs)}` : ""}`;
  if (!sandbox) return writes ? `It may read and edit files in ${places}.` : `It may read ${places} and edit nothing.`;
  return `It may read any file that its user can, and edit ${
    writes ? `temporary files and those in ${places}` : "nothing"
  }.`;
}

function describeShell({ provider, permissionMode }: AgentSettings, rights: Rights): string[] {
  const { sandbox, network, commands, writes } = rights;
  if (sandbox) {
    if (provider === "cursor") return ["It may run any command inside cursor's sandbox."];
    const reach = network ? "with" : "without";
    const commits = sandbox === "workspace-write" ? " It can commit only if .git is an added directory." : "";
    return [`It may run any command inside a sandbox, ${reach} network access.${commits}`];
  }
  if (permissionMode === "auto") return ["It may run, unconfined, any command that claude's own classifier approves."];
  const builtIn = `It may run the commands that claude knows to only read${writes ? " or to edit those files" : ""}.`;
  const sentences = provider === "claude" ? [builtIn] : [];
  if (commands.length > 0) sentences.push(`It may run these commands, unconfined: ${listed(commands)}.`);
  if (sentences.length === 0) sentences.push("It may run no commands.");
  if (commands.length + rights.tools.length === 0) sentences.push("Its web tools are off.");
  return sentences;
}

function describeConfiguration({ provider }: AgentSettings, { isolated }: Rights): string {
  return isolated
    ? `It does not load ${providerFacts(provider).isolates}.`
    : `It loads the user's and the project's ${provider} configuration, which may grant more.`;
}

/** Plain sentences on what an agent may read, write, run and reach. */
export function describeAgent(settings: AgentSettings): string[] {
  const rights = rightsOf(settings);
  const { worktree, maxTurns, agent } = settings;
  const sentences = rights.unconfined
    ? [
      "Break-glass: it may read, write, run and reach whatever its user can.",
      `Safety reason: ${quote(safetyReasonOf(settings) ?? "")}.`,
    ]
    : [describeFiles(settings, rights), ...describeShell(settings, rights), describeConfiguration(settings, rights)];
  if (settings.provider === "aicopilot" && !rights.unconfined) {
    sentences.push("These limits are untested with aicopilot, so a run is stopped if it does run a command.");
  }
  if (rights.tools.length > 0) sentences.push(`Its only tools are ${listed(rights.tools)}.`);
  if (agent && !rights.unconfined) sentences.push(`The definition of the agent ${quote(agent)} may grant more.`);
  if (maxTurns) sentences.push(`It is stopped after ${maxTurns} ${maxTurns === 1 ? "turn" : "turns"}.`);
  if (usesWorktree(settings)) {
    const otherwise = worktree?.mode === "required" ? "fails" : "works in the directory itself";
    sentences.push(`Each run works in a git worktree, and ${otherwise} if none can be made.`);
  }
  return sentences;
}

/** The record of an agent's break-glass rights or allow-lists. Other agents have none. */
export function sessionContract(settings: AgentSettings): object | undefined {
  const { tools, commands, unconfined, sandbox } = rightsOf(settings);
  if (!unconfined && tools.length + commands.length === 0) return undefined;
  const { provider, model, cwd, permissionMode = "default", manualBreakGlass = false, routing, timeoutMs } = settings;
  return compact({
    schema: CANONICAL.sessionContractSchema,
    version: 1,
    provider,
    model,
    cwd,
    permissionMode,
    sandbox: sandbox ?? sandboxOf(settings),
    manualBreakGlass,
    routing,
    timeoutMs,
    restrictions: { tools, commands, enforcement: "provider", providerEnforced: true },
    safetyReason: safetyReasonOf(settings),
  });
}
