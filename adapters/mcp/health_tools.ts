import * as z from "zod/mini";
import { countsOf } from "../daemon/counts.ts";
import { daemonState } from "../daemon/state.ts";
import { diagnose } from "../embedded/doctor.ts";
import { diagnoseRemote } from "../sdk/doctor.ts";
import { type Tool, tool } from "./tool.ts";

const doctor = () =>
  tool({
    description: "Check the installation: the store and the daemon, or the server and its runners",
    mutates: false,
    input: {},
    output: { ok: z.boolean(), checks: z.array(z.object({})) },
    async call({ app, local }) {
      const checks = await (local ? diagnose(local.dataDir, local.open) : diagnoseRemote(app));
      return { ok: checks.every(({ status }) => status !== "fail"), checks };
    },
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

/** The tools that look for trouble. */
export const HEALTH_TOOLS: Record<string, () => Tool | Promise<Tool>> = {
  loops_doctor: doctor,
  loops_daemon_status: daemonStatus,
};
