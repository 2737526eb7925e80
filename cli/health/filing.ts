import { TodosClient } from "../../adapters/todos/client.ts";
import { LoopsError, messageOf, quote } from "../../core/errors.ts";
import { jsonDigest } from "../../core/health/failure.ts";
import type { Finding } from "../../core/health/schemas.ts";
import { rotate, taskOf } from "../../core/health/task.ts";
import { taskSource } from "../../core/identities.ts";
import type { Answer, Call, FlagValues, Line } from "../command.ts";
import { oneOf, option, type Reader, wholeNumber } from "../values.ts";
import type { TASK_FLAGS } from "./commands.ts";
import { filingLock, readCursors, stamp, stateDirectory, writeCursor, writeFile } from "./files.ts";

export type TaskInput = FlagValues<typeof TASK_FLAGS>;

/** What differs between the commands that file findings. */
export interface Filing {
  area: "health" | "hygiene";
  /** The default list. */
  list: string;
  /** Its earlier slug. A list that has it is reused, and the cursor stays under it. */
  formerList?: string;
  maxActions: number;
  /** With the project and the list, what a cursor belongs to. */
  options: unknown[];
}

/** What became of one finding. */
interface Action {
  action: "would-upsert" | "upserted" | "upsert-failed";
  fingerprint: string;
  title: string;
  priority: string;
  tags: string[];
  autoRoute: boolean;
  error?: string;
}

/** Reads a list of some words with commas, or `all`. */
export function someOf<T extends string>(words: readonly T[]): Reader<T[]> {
  return (text) => /^\s*all\s*$/i.test(text) ? [...words] : [...new Set(text.split(",").map(oneOf(words)))];
}

/** How health findings are filed. */
export function healthFiling(...options: unknown[]): Filing {
  return { area: "health", list: "loop-error-self-heal", maxActions: 5, options };
}

/** The id of the first of these lists that exists. If none does, the last is made. */
async function listId(todos: TodosClient, slugs: string[], area: string): Promise<string> {
  const find = async () => {
    const lists = await todos.taskLists();
    return slugs.map((slug) => lists.find((list) => list.slug === slug)?.id).find(Boolean);
  };
  const slug = slugs.at(-1)!;
  const id = await find() ?? await todos.addTaskList(`Loops ${area}`, slug, `Findings of "loops ${area}"`).then(find);
  if (id) return id;
  throw new LoopsError("TODOS_FAILED", `Cannot find the task list ${quote(slug)}, although todos made it`);
}

function upsertOf(finding: Finding, { autoRoute, routeProjectPath }: TaskInput, area: string) {
  const { dedupeKey: fingerprint, tags, ...task } = taskOf(finding);
  const workingDir = finding.loop?.cwd ?? (routeProjectPath && Deno.realPathSync(routeProjectPath));
  const routes = Boolean(autoRoute && workingDir);
  const { kind, loop, runId, classification } = finding;
  const about = { kind, classification, loop_id: loop?.id, loop_name: loop?.name, run_id: runId };
  const metadata = { source: taskSource(area), ...about, project_path: workingDir, route_enabled: routes };
  return { ...task, fingerprint, tags: routes ? [...tags, "auto:route"] : tags, workingDir, metadata };
}

/** Files the next few findings as tasks. The cursor also passes one that failed, so that it cannot hold up the rest. */
export async function fileFindings(call: Call<TaskInput>, findings: Finding[], filing: Filing) {
  const { input, env, plan } = call;
  const { area, list, formerList } = filing;
  const maxActions = option(input, "maxActions", wholeNumber(0)) ?? filing.maxActions;
  const directory = stateDirectory(call);
  const project = input.project ?? (env.LOOPS_TASK_PROJECT || directory);
  const slug = input.taskList ?? list;
  const slugs = slug === list && formerList ? [formerList, slug] : [slug];
  const server = plan.kind === "remote_client" ? [plan.apiUrl] : [];
  const key = `${area}:${await jsonDigest(project, slugs[0], ...filing.options, ...server)}`;
  using _lock = input.dryRun ? undefined : await filingLock(directory);
  const previousFingerprint = (await readCursors(directory))[key]?.lastFingerprint;
  const upserts = rotate(findings, previousFingerprint, maxActions).map((finding) => upsertOf(finding, input, area));
  const todos = new TodosClient(project, env);
  const id = input.dryRun || upserts.length === 0 ? undefined : await listId(todos, slugs, area);
  const actions: Action[] = [];
  for (const upsert of upserts) {
    const { fingerprint, title, priority, tags, metadata } = upsert;
    const outcome = id === undefined
      ? { action: "would-upsert" as const }
      : await todos.upsert({ ...upsert, listId: id }).then(
        () => ({ action: "upserted" as const }),
        (error) => ({ action: "upsert-failed" as const, error: messageOf(error) }),
      );
    actions.push({ ...outcome, fingerprint, title, priority, tags, autoRoute: metadata.route_enabled });
  }
  if (actions.some(({ action }) => action === "upserted")) {
    await writeCursor(directory, key, actions.at(-1)!.fingerprint);
  }
  const routing = { key, total: findings.length, maxActions, previousFingerprint };
  const result = { ok: actions.every(({ error }) => error === undefined), routing, actions };
  const evidence = input.evidenceDir && `${input.evidenceDir}/${area}-route-tasks-${stamp()}.json`;
  return { ...result, evidencePath: evidence && await writeFile(evidence, JSON.stringify(result, null, 2)) };
}

/** One line for each finding that was dealt with. */
export function actionLines(actions: Action[]): Line[] {
  return actions.map(({ action, title, error }) => `${action}: ${title}${error ? `: ${error}` : ""}`);
}

/** The answer of a `route-tasks` command, which fails only if filing did. */
export function filingAnswer(filed: Awaited<ReturnType<typeof fileFindings>>, totals: object): Answer {
  const { ok, routing, actions } = filed;
  return {
    json: { ...filed, ...totals },
    text: () => [...actionLines(actions), `${actions.length} of ${routing.total} findings`],
    exitStatus: Number(!ok),
  };
}
