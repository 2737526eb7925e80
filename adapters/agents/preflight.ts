import { type AgentSettings, providerFacts } from "../../core/agents/target.ts";
import { LoopsError, messageOf, quote } from "../../core/errors.ts";
import { findProgram } from "../process/program.ts";
import { fields } from "./json.ts";
import { readPrompt } from "./prompt.ts";
import { runTool } from "./tool.ts";
import { baseCommit, sourceDirectory } from "./worktree.ts";

const LIST_TIMEOUT_MS = 30_000;

/** The names in a listing of profiles, whether it is a bare list or one inside an object. */
function namesIn(listing: unknown): unknown[] {
  const profiles = Array.isArray(listing) ? listing : Object.values(fields(listing)).filter(Array.isArray).flat();
  return profiles.map((profile) => fields(profile).name ?? profile);
}

async function checkAuthProfile(program: string, profile: string, env: Record<string, string>): Promise<void> {
  try {
    const listing = await runTool([program, "profile", "list", "--json"], env, LIST_TIMEOUT_MS);
    if (!namesIn(JSON.parse(listing)).includes(profile)) throw new Error(`${program} does not list it`);
  } catch (error) {
    throw new LoopsError("PREFLIGHT_FAILED", `Cannot use the auth profile ${quote(profile)}: ${messageOf(error)}`);
  }
}

/** Refuses, with `PREFLIGHT_FAILED`, an agent that could not start in this environment. Calls no model. */
export async function preflightAgent(settings: AgentSettings, env: Record<string, string>): Promise<void> {
  const { program } = providerFacts(settings.provider);
  const cwd = sourceDirectory(settings);
  findProgram({ argv: [program], cwd, env });
  await readPrompt(settings, cwd);
  if (settings.authProfile) await checkAuthProfile(program, settings.authProfile, env);
  if (settings.worktree?.mode === "required") await baseCommit(settings, env);
}
