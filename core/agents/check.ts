import { invalid, quote } from "../errors.ts";
import { type Option, OPTIONS, providerFacts, PROVIDERS } from "./providers.ts";
import { rightsOf, safetyReasonOf } from "./rights.ts";
import type { AgentSettings } from "./target.ts";

/** Claude only warns about another effort, and then runs at its default. */
const CLAUDE_EFFORTS = ["low", "medium", "high", "xhigh", "max"];
const TOOL_NAME = /^[A-Za-z][\w-]*$/;
/** Anything else has a meaning in some provider's rule syntax, and could widen the rule. */
const COMMAND_PREFIX = /^[\w./][\w./@=+:-]*(?: [\w./@=+:-]+)*$/;

type Rule = (settings: AgentSettings) => string | undefined;

const prompt: Rule = ({ prompt, promptFile }) => {
  if (prompt !== undefined && promptFile !== undefined) return "give a prompt or a prompt file, not both";
  if (!(prompt ?? promptFile)?.trim()) return "it needs a prompt or a prompt file that is not blank";
};

function isSet(settings: AgentSettings, option: Option): boolean {
  if (option === "allowlist.tools") return Boolean(settings.allowlist?.tools?.length);
  if (option === "allowlist.commands") return Boolean(settings.allowlist?.commands?.length);
  return option === "addDirs" ? Boolean(settings.addDirs?.length) : settings[option] !== undefined;
}

const offered: Rule = (settings) => {
  const { provider, sandbox, permissionMode, configIsolation } = settings;
  const { options, sandboxes } = providerFacts(provider);
  const missing = OPTIONS.find((option) => isSet(settings, option) && !options.includes(option));
  if (missing) {
    const others = PROVIDERS.filter((other) => providerFacts(other).options.includes(missing));
    return `it cannot apply ${missing}, which works with ${others.join(", ")}`;
  }
  if (sandbox && !sandboxes.includes(sandbox)) {
    const rule = sandboxes.length > 0 ? `sandbox must be one of ${sandboxes.join(", ")}` : "it has no sandbox";
    return `${rule}, got ${quote(sandbox)}`;
  }
  if (permissionMode === "auto" && provider !== "claude") return 'permissionMode "auto" works only with claude';
  if (configIsolation === "safe" && provider === "gemini") {
    return 'it always loads its own configuration, so configIsolation cannot be "safe"';
  }
};

const values: Rule = ({ model, variant, agent, authProfile, account, worktree, addDirs = [] }) => {
  const { base, branch } = worktree ?? {};
  const named = { model, variant, agent, authProfile, account: account?.profile, tool: account?.tool, base, branch };
  for (const [name, value] of Object.entries(named)) {
    if (value !== undefined && /^[-\s]|\p{Cc}/u.test(value)) {
      return `${name} must not start with a dash or a space, or hold control characters, got ${quote(value)}`;
    }
  }
  for (const directory of addDirs) {
    if (!directory.startsWith("/") || /^[/.]*$|\/\.\.(?:\/|$)|[*?,]/.test(directory)) {
      return `an added directory must be an absolute path below the root, without .. * ? or a comma, got ${
        quote(directory)
      }`;
    }
  }
};

const particular: Rule = (settings) => {
  const { provider, model, variant, agent } = settings;
  if ((provider === "opencode" || provider === "aicopilot") && model?.includes("/") === false) {
    return `model must be written as provider/id, got ${quote(model)}`;
  }
  if (provider === "opencode" && !model) return "it needs a model, written as provider/id";
  if (provider !== "claude") return undefined;
  if (variant && !CLAUDE_EFFORTS.includes(variant)) {
    return `variant must be one of ${CLAUDE_EFFORTS.join(", ")}, got ${quote(variant)}`;
  }
  if (agent && rightsOf(settings).isolated) {
    return `the agent ${quote(agent)} is part of claude's own configuration, so it needs configIsolation "none"`;
  }
};

const allowLists: Rule = (settings) => {
  const { tools, commands, unconfined, writes, sandbox } = rightsOf(settings);
  const tool = tools.find((name) => !TOOL_NAME.test(name));
  if (tool !== undefined) return `an allowed tool must be a plain name, got ${quote(tool)}`;
  const command = commands.find((line) => !COMMAND_PREFIX.test(line));
  if (command !== undefined) {
    return `an allowed command must be its first plain words, such as "git status", got ${quote(command)}`;
  }
  if (commands.length > 0 && (unconfined || sandbox || !writes || settings.permissionMode === "auto")) {
    return "a list of commands holds only in the default permission mode and without a sandbox";
  }
  if (tools.length + commands.length > 0 && !safetyReasonOf(settings)) {
    return "an allow-list needs a safety reason (--safety-reason)";
  }
};

const confinement: Rule = (settings) => {
  const { provider, permissionMode, sandbox, network } = settings;
  const rights = rightsOf(settings);
  const sandboxWrites = sandbox === "workspace-write" || (provider === "claude" && sandbox === "enabled");
  if (permissionMode === "plan" && (rights.unconfined || sandboxWrites)) {
    return `permissionMode "plan" does not hold with sandbox ${quote(sandbox ?? "")}`;
  }
  if (network !== undefined && rights.sandbox !== "workspace-write") {
    return 'network applies only to the sandbox "workspace-write"';
  }
  if (rights.unconfined && !(settings.manualBreakGlass && safetyReasonOf(settings))) {
    const cause = permissionMode === "bypass" ? 'permissionMode "bypass"' : `sandbox ${quote(sandbox ?? "")}`;
    return `${cause} lets it do whatever its user can, so it needs --manual-break-glass and --safety-reason`;
  }
};

/** Refuses settings that do not fit together, or that name a limit which the provider cannot enforce. */
export function checkAgent(settings: AgentSettings): void {
  for (const rule of [prompt, offered, values, particular, allowLists, confinement]) {
    const fault = rule(settings);
    if (fault) throw invalid(`Cannot use ${settings.provider}: ${fault}`);
  }
}
