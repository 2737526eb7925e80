import { PROVIDERS } from "../../core/agents/providers.ts";
import { PERMISSION_MODES, SANDBOXES, WORKTREE_MODES } from "../../core/agents/target.ts";
import { compact, patched } from "../../core/fields.ts";
import type { AgentTarget } from "../../core/loops/target.ts";
import { readPrice } from "../budgets/amounts.ts";
import { atMostOne, commaList, oneOf, option, orNone, type Reader, usage, wholeNumber } from "../values.ts";
import { itemsOf, type LoopOptions, type Origin, pathReader, switchOf } from "./options.ts";

/** A file writes the bare flag as `worktree: true`. */
const worktreeMode: Reader<typeof WORKTREE_MODES[number] | null> = (text) =>
  text === "true" ? "required" : text === "false" ? null : orNone(oneOf(WORKTREE_MODES))(text);

function worktreeOf(options: LoopOptions, current?: AgentTarget) {
  const mode = option(options, "worktree", worktreeMode);
  const base = option(options, "worktreeBase", orNone(String));
  if (base === undefined && !mode) return mode === null ? null : undefined;
  const worktree = patched<Partial<NonNullable<AgentTarget["worktree"]>>>(current?.worktree ?? {}, { mode, base });
  if (!worktree.mode) throw usage("Cannot use --worktree-base without --worktree");
  return worktree;
}

function allowlistOf(options: LoopOptions, current?: AgentTarget) {
  const lists = compact({ tools: itemsOf(commaList(options.allowTool)), commands: itemsOf(options.allowCommand) });
  if (Object.keys(lists).length === 0) return undefined;
  const allowlist = patched(current?.allowlist ?? {}, lists);
  return Object.keys(allowlist).length > 0 ? allowlist : null;
}

/** The fields of an agent's target that the options set, or clear with null. */
export function agentOf(options: LoopOptions, origin?: Origin, current?: AgentTarget) {
  const word = (key: "model" | "variant" | "agent" | "authProfile" | "safetyReason") =>
    option(options, key, orNone(String));
  const path = pathReader(origin);
  const directories = itemsOf(options.addDir);
  return {
    provider: option(options, "provider", oneOf(PROVIDERS)),
    ...atMostOne(options, "prompt", "promptFile") && {
      prompt: option(options, "prompt", String) ?? null,
      promptFile: option(options, "promptFile", path) ?? null,
      promptSource: null,
    },
    model: word("model"),
    variant: word("variant"),
    agent: word("agent"),
    authProfile: word("authProfile"),
    maxTurns: option(options, "maxTurns", orNone(wholeNumber(1))),
    price: option(options, "price", orNone(readPrice)),
    worktree: worktreeOf(options, current),
    addDirs: directories && directories.map((addDir) => option({ addDir }, "addDir", path)),
    permissionMode: option(options, "permissionMode", orNone(oneOf(PERMISSION_MODES))),
    sandbox: option(options, "sandbox", orNone(oneOf(SANDBOXES))),
    network: switchOf(options, "network", "noNetwork"),
    allowlist: allowlistOf(options, current),
    manualBreakGlass: switchOf(options, "manualBreakGlass", "noManualBreakGlass"),
    safetyReason: word("safetyReason"),
    configIsolation: option(options, "configIsolation", oneOf(["safe", "none"])),
  };
}
