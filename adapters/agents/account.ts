import { LoopsError, messageOf, quote } from "../../core/errors.ts";
import { runTool } from "./tool.ts";

const TIMEOUT_MS = 30_000;
const PROFILE_DIRECTORY = /^(?:CLAUDE|OPENCODE|AICOPILOT|CURSOR)_CONFIG_DIR$|^(?:CODEX|CODEWITH|GEMINI_CLI)_HOME$/;
/** Any of these would win over the profile's own sign-in, and so bill another account. */
const INHERITED_IDENTITY = [
  /^(?:ANTHROPIC|OPENAI|OPENROUTER|CODEX|CODEWITH|GEMINI|GOOGLE|CURSOR|OPENCODE|AICOPILOT)_(?:API_KEY|(?:AUTH|ACCESS)_TOKEN)$/,
  /^CLAUDE_CODE_OAUTH_TOKEN$|^(?:GH|GITHUB)_(?:ENTERPRISE_)?TOKEN$|^XDG_\w+_HOME$/,
  PROFILE_DIRECTORY,
];
const EXPORT = /^export ([A-Za-z_]\w*)=((?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\;])*)/gms;

type Variables = Record<string, string>;

/** The value of one shell word. Nothing in it is expanded or run. */
function unquoted(word: string): string {
  return word.replace(
    /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs,
    (_, single?: string, double?: string, escaped = "") => single ?? double?.replace(/\\([$`"\\])/g, "$1") ?? escaped,
  );
}

async function exportsOf(profile: string, tool: string | undefined, env: Variables): Promise<Variables> {
  if (!tool) throw new Error("name the tool that it belongs to with --account-tool");
  if (profile.startsWith("-") || tool.startsWith("-")) throw new Error("a name must not start with a dash");
  const script = await runTool(["accounts", "env", profile, "--tool", tool], env, TIMEOUT_MS);
  const exported = [...script.matchAll(EXPORT)].map(([, name = "", word = ""]) => [name, unquoted(word)] as const);
  if (exported.length === 0) throw new Error('"accounts" exported no variables');
  for (const [name, path] of exported) {
    if (PROFILE_DIRECTORY.test(name) && !(await Deno.stat(path).catch(() => undefined))?.isDirectory) {
      throw new Error(`its directory ${quote(path)} does not exist`);
    }
  }
  return Object.fromEntries(exported);
}

/** `env` with the sign-ins that it inherited replaced by those of a profile of the `accounts` program. */
export async function applyAccount(
  env: Variables,
  { profile, tool: named }: { profile: string; tool?: string },
  defaultTool: string | undefined,
): Promise<Variables> {
  const tool = named ?? defaultTool;
  try {
    const exported = await exportsOf(profile, tool, env);
    const kept = Object.entries(env).filter(([name]) => !INHERITED_IDENTITY.some((pattern) => pattern.test(name)));
    return { ...Object.fromEntries(kept), ...exported, LOOPS_ACCOUNT_PROFILE: profile, LOOPS_ACCOUNT_TOOL: tool! };
  } catch (error) {
    throw new LoopsError("PREFLIGHT_FAILED", `Cannot use the account ${quote(profile)}: ${messageOf(error)}`);
  }
}
