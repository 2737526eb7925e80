import { compact } from "../../core/fields.ts";
import { normalizeLabels } from "../../core/loops/labels.ts";
import { parseDuration } from "../../core/schedules/duration.ts";
import { MAX_LANE_CAPACITY } from "../../core/work/protocol.ts";
import { type Call, flagName, type Flags, type FlagValues } from "../command.ts";
import { commaList, option, wholeNumber } from "../values.ts";
import type { DAEMON_FLAGS } from "./commands.ts";

/** A call that sets up a daemon. */
export type DaemonCall<Extra = unknown> = Call<FlagValues<typeof DAEMON_FLAGS> & Extra, "daemon">;

/** A daemon's settings, from its flags or else its variables. */
export function daemonSettings({ input, env }: Pick<DaemonCall, "input" | "env">) {
  const options = {
    commandConcurrency: env.LOOPS_DAEMON_COMMAND_CONCURRENCY || undefined,
    agentConcurrency: env.LOOPS_DAEMON_AGENT_CONCURRENCY || env.LOOPS_DAEMON_CONCURRENCY || undefined,
    ...input,
  };
  const labels = commaList(options.label);
  return compact({
    drainMs: option(options, "drain", parseDuration),
    capacity: compact({
      command: option(options, "commandConcurrency", wholeNumber(1, MAX_LANE_CAPACITY)),
      agent: option(options, "agentConcurrency", wholeNumber(1, MAX_LANE_CAPACITY)),
    }),
    labels: labels && normalizeLabels(labels),
    machineId: options.machineId,
  });
}

/** The given ones of these flags as arguments, to hand on to another process. */
export function flagsAsTyped(input: object, flags: Flags): string[] {
  return Object.entries(input).filter(([key]) => key in flags)
    .flatMap(([key, values]) => [values].flat().map((value) => `${flagName(key)}=${value}`));
}
