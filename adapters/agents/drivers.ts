import type { Provider } from "../../core/agents/providers.ts";
import type { Driver } from "./provider.ts";
import { aicopilot } from "./providers/aicopilot.ts";
import { claude } from "./providers/claude.ts";
import { codewith } from "./providers/codewith.ts";
import { codex } from "./providers/codex.ts";
import { cursor } from "./providers/cursor.ts";
import { gemini } from "./providers/gemini.ts";
import { opencode } from "./providers/opencode.ts";

/** How to drive each provider. */
export const DRIVERS: Record<Provider, Driver> = { claude, codex, opencode, gemini, cursor, codewith, aicopilot };
