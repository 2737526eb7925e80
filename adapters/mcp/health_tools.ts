import * as z from "zod/mini";
import { integer } from "../../core/fields.ts";
import { LOOP_STATUSES } from "../../core/loops/loop.ts";
import { countsOf } from "../daemon/counts.ts";
import { daemonState } from "../daemon/state.ts";
import { diagnose } from "../embedded/doctor.ts";
import { diagnoseRemote } from "../sdk/doctor.ts";
import {
  byOffset,
  flag,
  idOrName,
  limit,
  offset,
  outputFields,
  shapesOf,
  type Tool,
  tool,
  type ToolContext,
} from "./tool.ts";

async function checkInstallation({ app, local }: ToolContext) {
  const checks = await (local ? diagnose(local.dataDir, local.open) : diagnoseRemote(app));
  return { ok: checks.every(({ status }) => status !== "fail"), checks };
}

const doctor = () =>
  tool({
    description: "Check the installation: the store and the daemon, or the server and its runners",
    mutates: false,
    input: {},
    output: { ok: z.boolean(), checks: z.array(z.object({})) },
    call: checkInstallation,
  });

const daemonStatus = () =>
  tool({
    description: "Say whether a daemon, or any runner, is there to run work, and count loops and runs",
    mutates: false,
    input: {},
    output: { running: z.boolean(), loops: z.object({}), runs: z.object({}) },
    async call({ app, local }) {
      if (local) return { ...daemonState(local.dataDir), ...await countsOf(app) };
      const online = (await app.listRunners({})).runners.filter((runner) => runner.online);
      return { running: online.length > 0, runnersOnline: online.length, ...await countsOf(app) };
    },
  });

async function health(): Promise<Tool> {
  return tool({
    description: "Judge every loop, and list what needs attention, worst first",
    mutates: false,
    input: { includeArchived: flag(), includeInactive: flag(), limit: limit(), offset: offset() },
    output: { ok: z.boolean(), ...(await shapesOf("getHealth")).output },
    cursors: { findings: byOffset() },
    async call({ app }, { includeInactive, ...input }) {
      const report = await app.getHealth({ ...input, statuses: includeInactive ? [...LOOP_STATUSES] : undefined });
      return { ok: report.status === "ok", ...report };
    },
  });
}

async function healthScan(): Promise<Tool> {
  const { input, output } = await shapesOf("getHealth");
  return tool({
    description: "Like loops_health, with a choice of checks",
    mutates: false,
    input: {
      includeStatuses: input.statuses!,
      includeArchived: flag(),
      latestRun: flag(true),
      doctor: flag(),
      daemon: flag(true),
      staleRunningMs: input.staleRunningMs!,
      maxFindings: z.optional(integer(1, 500)),
      limit: limit(),
      offset: offset(),
    },
    output: { ...output, doctor: z.optional(z.object({})) },
    cursors: { findings: byOffset() },
    async call(context, { includeStatuses, latestRun, doctor, daemon, maxFindings, ...rest }) {
      const choices = { statuses: includeStatuses, ignoreFailures: !latestRun, ignoreWorkers: !daemon };
      const report = await context.app.getHealth({ ...rest, ...choices, limit: maxFindings ?? rest.limit } as never);
      return { ...report, doctor: doctor ? await checkInstallation(context) : undefined };
    },
  });
}

async function diagnoseLoop(): Promise<Tool> {
  return tool({
    description: "Judge one loop, classify its failure, and show its latest runs",
    mutates: false,
    input: { idOrName: idOrName(), runLimit: z._default(integer(1, 50), 5), ...outputFields() },
    output: {
      ...(await shapesOf("getLoop")).output,
      ...(await shapesOf("getExpectation")).output,
      recentRuns: z.array(z.object({})),
    },
    async call({ app }, { idOrName: id, runLimit, showOutput }) {
      const { loop } = await app.getLoop({ id });
      const { expectation } = await app.getExpectation({ id: loop.id });
      const { runs } = await app.listRuns({ loopId: loop.id, limit: runLimit, showOutput });
      const { failure } = expectation;
      const recentRuns = runs.map((run) => ({ run, failure: failure?.runId === run.id ? failure : undefined }));
      return { loop, expectation, recentRuns };
    },
  });
}

/** The tools that look for trouble. */
export const HEALTH_TOOLS: Record<string, () => Tool | Promise<Tool>> = {
  loops_doctor: doctor,
  loops_daemon_status: daemonStatus,
  loops_health: health,
  loops_health_scan: healthScan,
  loops_diagnose: diagnoseLoop,
};
