import { type RunnerOptions, runRunner } from "../../adapters/runner/run.ts";
import { runnerStateDir } from "../../adapters/runner/state.ts";
import { connectRemote } from "../../adapters/sdk/remote.ts";
import type { Job } from "../../adapters/worker/job.ts";
import { describeRole } from "../../core/roles/status.ts";
import { isFailure, type Run } from "../../core/runs/run.ts";
import { outcomeOf } from "../../core/work/report.ts";
import type { Answer, Call, FlagValues } from "../command.ts";
import { daemonSettings } from "../daemon/settings.ts";
import { counted } from "../terminal/format.ts";
import { keptWorktrees, worktreeLines } from "../system/worktrees.ts";
import { fields } from "../terminal/layout.ts";
import { oneOf, option, wholeNumber } from "../values.ts";
import { VERSION } from "../version.ts";
import type { RUNNER_FLAGS } from "./commands.ts";

type RunnerCall = Call<FlagValues<typeof RUNNER_FLAGS> & { idleExitAfterMs?: string }, "runner">;

function runnerOptions({ input, env, plan }: RunnerCall): RunnerOptions {
  return {
    ...daemonSettings({ input, env: {} }),
    app: connectRemote({ apiUrl: plan.apiUrl, apiKey: plan.apiKey, retries: 0 }),
    runnerId: plan.runnerId,
    env,
    claimScope: option(input, "claimScope", oneOf(["fleet", "bound"] as const)),
    idleExitAfterMs: option(input, "idleExitAfterMs", wholeNumber(1)),
  };
}

/** `loops runner run` */
export function run(call: RunnerCall): Promise<void> {
  return runRunner(runnerOptions(call));
}

function completion({ task, ending, durationMs }: Job) {
  // A runner's key cannot read runs, so the result is judged here by the rule that the server applies.
  const { status, exitCode, error } = outcomeOf({} as Run, { ...ending!, durationMs, agoMs: 0 }, 0);
  return { id: task.runId, loopId: task.loopId, loopName: task.loopName, status, exitCode, durationMs, error };
}

/** `loops runner run-once` */
export async function runOnce(call: RunnerCall): Promise<Answer> {
  const completed: ReturnType<typeof completion>[] = [];
  await runRunner({ ...runnerOptions(call), untilIdle: true, onSettled: (job) => completed.push(completion(job)) });
  const failures = completed.filter(({ status }) => isFailure(status)).length;
  return {
    json: { ok: failures === 0, claimed: completed.length, completed },
    text: () => [`Ran ${counted(completed.length, "job")}; ${failures} failed.`],
    exitStatus: failures === 0 ? 0 : 1,
  };
}

/** `loops runner status` */
export async function status({ plan, env }: Call<unknown, "runner">): Promise<Answer> {
  const { runnerId, apiUrl, apiKey } = plan;
  const stateDir = runnerStateDir(runnerId, env);
  const unfinishedRuns = (await connectRemote({ apiUrl, apiKey }).listClaims({})).claims.length;
  const worktrees = await keptWorktrees(stateDir);
  const own = { ok: true, service: "loops-runner", state: "control_plane_ready", runnerId, machineId: runnerId };
  return {
    json: { ...own, ...describeRole(plan), version: VERSION, unfinishedRuns, stateDir, worktrees },
    text: () => [
      ...fields({
        Runner: runnerId,
        Server: `${apiUrl} accepts its key`,
        "Unfinished runs": unfinishedRuns,
        "State directory": stateDir,
      }),
      ...worktreeLines(worktrees),
    ],
  };
}
