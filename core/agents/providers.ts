/** The agent CLIs that Loops drives. */
export const PROVIDERS = ["claude", "codex", "opencode", "gemini", "cursor", "codewith", "aicopilot"] as const;

export type Provider = typeof PROVIDERS[number];

/** The settings that only some providers can honour. */
export const OPTIONS = [
  "variant",
  "agent",
  "authProfile",
  "addDirs",
  "maxTurns",
  "network",
  "allowlist.tools",
  "allowlist.commands",
] as const;

export type Option = typeof OPTIONS[number];

/** What a provider's CLI offers. */
export interface ProviderFacts {
  program: string;
  reportsCost: boolean;
  takesUsdCap: boolean;
  /** Whether the stream shows usage before the run ends, so that a cap can stop the run. */
  streamsUsage: boolean;
  /** Whose configuration `configIsolation: safe` leaves out. Unset where the CLI cannot leave any out. */
  isolates?: string;
  options: readonly Option[];
  sandboxes: readonly string[];
}

const LISTS = ["allowlist.tools", "allowlist.commands"] as const;
const NO_COST = { reportsCost: false, takesUsdCap: false, streamsUsage: false };

const CODEX: ProviderFacts = {
  ...NO_COST,
  program: "codex",
  isolates: "the user's config.toml",
  options: ["variant", "addDirs", "network"],
  sandboxes: ["read-only", "workspace-write", "danger-full-access"],
};

const OPENCODE: ProviderFacts = {
  program: "opencode",
  reportsCost: true,
  takesUsdCap: false,
  streamsUsage: true,
  isolates: "the project's configuration and plugins",
  options: ["variant", "agent", "addDirs", "maxTurns", ...LISTS],
  sandboxes: [],
};

const FACTS: Record<Provider, ProviderFacts> = {
  claude: {
    program: "claude",
    reportsCost: true,
    takesUsdCap: true,
    streamsUsage: true,
    isolates: "the user's and the project's settings, hooks and MCP servers",
    options: ["variant", "agent", "addDirs", "maxTurns", ...LISTS],
    sandboxes: ["enabled"],
  },
  codex: CODEX,
  codewith: { ...CODEX, program: "codewith", options: [...CODEX.options, "authProfile"] },
  opencode: OPENCODE,
  aicopilot: { ...OPENCODE, program: "aicopilot", options: ["variant", "agent", "addDirs", "maxTurns"] },
  gemini: { ...NO_COST, program: "gemini", options: ["addDirs", "maxTurns", ...LISTS], sandboxes: [] },
  cursor: { ...NO_COST, program: "agent", options: [], sandboxes: ["enabled", "disabled"] },
};

/** What a provider's CLI offers. */
export function providerFacts(provider: Provider): ProviderFacts {
  return FACTS[provider];
}
