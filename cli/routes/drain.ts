import { taskSources } from "../../adapters/routes/sources.ts";
import { compact, iso } from "../../core/fields.ts";
import { newId } from "../../core/ids.ts";
import { drain as drainTasks, type DrainOptions, type DrainResult } from "../../core/routes/drain.ts";
import { type Answer, flagName, type FlagValues } from "../command.ts";
import { warnIfNoDaemon } from "../connect.ts";
import { definitionOf } from "../loops/definition.ts";
import { type LoopOptions, originOf } from "../loops/options.ts";
import { changed } from "../loops/summary.ts";
import { commaList, option, usage, wholeNumber } from "../values.ts";
import { describe, kindOf } from "./create.ts";
import { directoryReader } from "./definition.ts";
import { DRAIN_FLAGS, ROUTE_FLAGS } from "./flags.ts";
import { type RouteCall, targetOf } from "./target.ts";

type Drain<More = unknown> = RouteCall<FlagValues<typeof DRAIN_FLAGS> & { kind: string; dryRun?: boolean } & More>;

async function prepare(call: Drain) {
  const { input, env } = call;
  // The tracker runs here on either authority, so its paths are this machine's.
  const directory = directoryReader({ cwd: Deno.cwd(), home: env.HOME });
  const pathPrefix = option(input, "projectPathPrefix", directory);
  if (input.todosProjectInclude && !input.todosProjectsFromRegistry) {
    throw usage("Cannot use --todos-project-include without --todos-projects-from-registry");
  }
  if (input.launchGate && !input.launchGateBlocker) {
    throw usage("Cannot use --launch-gate without --launch-gate-blocker");
  }
  const malformed = input.launchGateBlocker?.find((blocker) => !/^.+::.+$/.test(blocker));
  if (malformed !== undefined) {
    throw usage(`Cannot read the blocker ${JSON.stringify(malformed)}: expected PROJECT::TASK`);
  }
  const kind = kindOf(input.kind, ["todos-task"]);
  const target = await targetOf(call, kind, pathPrefix ? [pathPrefix] : []);
  const { todosProject, projectPath, root } = target.settings;
  const options: DrainOptions = {
    project: input.todosProjectsFromRegistry ? undefined : todosProject ?? projectPath ?? root![0],
    include: (input.todosProjectInclude ?? []).map(directory),
    limit: option(input, "limit", wholeNumber(1)) ?? 50,
    scanLimit: option(input, "scanLimit", wholeNumber(1)),
    maxDispatch: option(input, "maxDispatch", wholeNumber(1)) ?? 1,
    tags: commaList([...input.tags ?? [], ...input.tag ?? []])!.map((tag) => tag.trim()).filter(Boolean),
    taskList: input.taskList,
    projectId: input.todosProjectId,
    pathPrefix,
    gate: input.launchGate,
    blockers: (input.launchGateBlocker ?? []).map((blocker) => {
      const at = blocker.lastIndexOf("::");
      return { project: directory(blocker.slice(0, at)), taskId: blocker.slice(at + 2) };
    }),
    dryRun: input.dryRun ?? false,
  };
  return { target, options };
}

function inShort({ kind, taskId, reason, idempotencyKey, workItem }: DrainResult) {
  return compact({ kind, taskId, reason, idempotencyKey, workItemId: workItem?.id, workflowId: workItem?.workflowId });
}

/** `loops routes drain` */
export async function drain(call: Drain): Promise<Answer> {
  const { evidenceDir, compact: isCompact } = call.input;
  const { target, options } = await prepare(call);
  const sources = taskSources(call.env, call.plan.kind === "embedded_client");
  const found = await drainTasks(sources, target, options);
  const evidencePath = evidenceDir &&
    `${directoryReader({ cwd: Deno.cwd() })(evidenceDir)}/drain-${newId(Date.now())}.json`;
  const report = compact({ drainedAt: iso(Date.now()), ...found, evidencePath });
  if (evidencePath) {
    await Deno.mkdir(evidencePath.replace(/\/[^/]*$/, ""), { recursive: true });
    await Deno.writeTextFile(evidencePath, `${JSON.stringify(report, null, 2)}\n`, { mode: 0o600 });
  }
  const { scanned, created, throttled, results, launchGate } = report;
  if (created > 0 && !options.dryRun) warnIfNoDaemon(await call.connect());
  return {
    json: isCompact ? { ...report, results: results.map(inShort) } : report,
    text: () => [
      ...(launchGate?.blockers ?? []).map(({ taskId, status, error }) =>
        `The launch gate waits for task ${taskId}: ${error ?? `it is ${status}`}`
      ),
      ...results.map((result) => `${result.taskId ?? "-"}: ${describe(result)}`),
      `Ready: ${scanned}, ${
        options.dryRun ? "would admit" : "admitted"
      }: ${created}, deferred: ${throttled}, failed: ${report.fatal}`,
    ],
    exitStatus: report.fatal > 0 ? 1 : 0,
  };
}

/** `loops routes schedule` */
export async function schedule(call: Drain<{ name: string }>): Promise<Answer> {
  const { kind: _kind, name, ...input } = call.input;
  const { target } = await prepare(call);
  // Settings that could never run are refused now, and not at every slot.
  const data = { id: "sample", route_enabled: true, title: "-", description: "-" };
  await target.send({ id: "sample", type: "task.created", source: "todos", data }, { dryRun: true });
  const isPassedOn = (key: string) => key in DRAIN_FLAGS || key in ROUTE_FLAGS;
  const entries = Object.entries(input);
  const flags = entries.filter(([key]) => isPassedOn(key)).flatMap(([key, given]) =>
    [given].flat().map((value) => value === true ? flagName(key) : `${flagName(key)}=${value}`)
  );
  const own: LoopOptions = Object.fromEntries(
    entries.filter(([key]) => !isPassedOn(key) || key === "runsOn" || key === "machine"),
  );
  const args = ["--json", "routes", "drain", "todos-task", ...flags];
  const options = { ...own, cmd: "loops", noShell: true, args, timeout: "20m" };
  const connection = await call.connect();
  const { loop } = await connection.app.createLoop(definitionOf(name, options, originOf(call)));
  warnIfNoDaemon(connection);
  return changed("Created", loop);
}
