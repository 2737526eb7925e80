import { messageOf } from "../../core/errors.ts";
import { runTool } from "../agents/tool.ts";

const TIMEOUT_MS = 15_000;

/** Why codewith cannot take another run under a profile. A check that fails counts as full. */
export async function providerObstacle(
  env: Record<string, string>,
  profile: string | undefined,
  cap = Infinity,
): Promise<string | undefined> {
  const subject = `codewith${profile ? ` (${profile})` : ""}`;
  try {
    const argv = ["codewith", ...profile ? ["--auth-profile", profile] : [], "agent", "diagnostics", "--json"];
    const { activeRunCount, maxActiveRunsPerUser } = JSON.parse(await runTool(argv, env, TIMEOUT_MS));
    if (!Number.isInteger(activeRunCount)) throw new Error("its diagnostics have no activeRunCount");
    const limit = Math.min(cap, maxActiveRunsPerUser ?? Infinity);
    return activeRunCount < limit
      ? undefined
      : `${subject} has ${activeRunCount} active runs, and the limit is ${limit}`;
  } catch (error) {
    return `Cannot tell whether ${subject} has room: ${messageOf(error)}`;
  }
}
