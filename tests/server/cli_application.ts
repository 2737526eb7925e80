import { flagName } from "../../cli/command.ts";
import { LoopsError } from "../../core/errors.ts";
import { eventually } from "../support/cli.ts";

/** `--key=value` for each field that is set, where null clears. */
function flags(fields) {
  return Object.entries(fields).filter(([, value]) => value !== undefined).flatMap(([key, value]) =>
    [value].flat().map((item) => item === true ? flagName(key) : `${flagName(key)}=${item ?? "none"}`)
  );
}

const span = (ms) => ms === undefined ? undefined : `${ms}ms`;

function definitionFlags({ schedule = {}, target, labels, maxAttempts, retryDelayMs, ...same }) {
  return flags({
    at: schedule.at,
    every: span(schedule.everyMs),
    cron: schedule.expression,
    tz: schedule.timezone,
    cmd: target?.command,
    noShell: target && !target.shell || undefined,
    timeout: span(target?.timeoutMs),
    env: Object.entries(target?.env ?? {}).map((entry) => entry.join("=")),
    label: labels,
    attempts: maxAttempts,
    retryDelay: span(retryDelayMs),
    ...same,
  });
}

/** The calls of the application suite, each made by running the command that a user would. */
export function applicationOverCli(cli, env) {
  async function json(args, stdin?) {
    const answer = JSON.parse((await cli.run(["--json", ...args], { env, stdin })).stdout);
    if (answer.ok !== false) return answer;
    // What the application calls an unknown field, a command line calls an unknown flag.
    throw new LoopsError(answer.error.code.replace("USAGE_ERROR", "VALIDATION_ERROR"), answer.error.message);
  }
  const transitions = ["pause", "resume", "stop", "archive", "unarchive"]
    .map((verb) => [`${verb}Loop`, async ({ id }) => ({ loop: await json([verb, id]) })]);
  async function getRun({ id, waitMs, showOutput }) {
    const run = await json(["logs", id, ...waitMs ? ["--follow"] : []]);
    return { run: showOutput ? run : (await json(["runs", run.loopId])).find((listed) => listed.id === run.id) };
  }
  return {
    ...Object.fromEntries(transitions),
    createLoop: async ({ name, ...rest }) => ({
      loop: await json(["create", "command", name, ...definitionFlags(rest)]),
    }),
    updateLoop: async ({ id, ...rest }) => ({ loop: await json(["edit", id, ...definitionFlags(rest)]) }),
    getLoop: async ({ id }) => ({ loop: await json(["show", id]) }),
    listLoops: async ({ labels }) => ({ loops: await json(["list", ...flags({ label: labels })]) }),
    countLoops: async ({ includeArchived }) => ({
      count: (await json(["list", ...flags({ all: includeArchived })])).length,
    }),
    labelLoop: async ({ id, mode, labels }) => ({ loop: await json(["labels", mode, id, ...labels]) }),
    renameLoop: async ({ id, name }) => ({ loop: (await json(["rename", id, name])).loop }),
    deleteLoop: async ({ id }) => ({ deleted: (await json(["remove", id])).removed }),
    explainLoop: ({ id }) => json(["why", id]),
    runNow: async ({ id, mode }) => ({
      run: await json(["run-now", id, ...mode === "schedule" ? ["--schedule"] : []]),
    }),
    cancelRuns: async ({ id, reason }) => ({ runs: await json(["cancel", id, ...flags({ reason })]) }),
    listRuns: async ({ loopId }) => ({ runs: await json(["runs", loopId]) }),
    getRun,
    async readOutput({ id, waitMs }) {
      const bytes = await eventually("output", async () => {
        const { bytes } = await cli.run(["logs", id], { env });
        return (bytes.length > 0 || !waitMs) && bytes;
      });
      const complete = (await getRun({ id, showOutput: true })).run.finishedAt !== undefined;
      return { chunks: [{ stream: "stdout", base64: bytes.toBase64() }], nextOffset: bytes.length, complete };
    },
    pruneHistory: (limits) => json(["gc", "--apply", ...flags({ maxAgeDays: 0, ...limits })]),
    writeReceipt: async (receipt) => ({ receipt: await json(["receipts", "write"], JSON.stringify(receipt)) }),
    getReceipt: async ({ runId }) => ({ receipt: await json(["receipts", "read", runId]) }),
    listReceipts: async (filter) => ({ receipts: await json(["receipts", "list", ...flags(filter)]) }),
  };
}
