import { dirname } from "node:path";
import * as z from "zod/mini";
import type { InputOf } from "../../core/capabilities.ts";
import { SECTIONS } from "../../core/definitions/plan.ts";
import { isLoopsError, LoopsError, quote } from "../../core/errors.ts";
import { didYouMean } from "../../core/suggest.ts";
import type { Answer, Call } from "../command.ts";
import { warnIfNoDaemon } from "../connect.ts";
import type { Document } from "../documents/read.bundle.ts";
import { absolutePath } from "../paths.ts";
import { usage } from "../values.ts";
import { workflowIn } from "../workflows/file.ts";
import { changeLines, changeOf } from "./diff.ts";
import { type Place, problemIn, readLoops } from "./read_loops.ts";
import { readRoutes } from "./read_routes.ts";
import { fileSchema } from "./schema.ts";

type ApplyCall = Call<{ file: string; dryRun?: boolean; prune?: boolean }>;

const PAST = { create: "created", update: "updated", restore: "restored", archive: "archived" };

function readTop(document: Document) {
  const schema = fileSchema({ loop: z.unknown(), workflow: z.unknown(), route: z.unknown() });
  const { value } = document;
  const entries = typeof value === "object" && value !== null && !Array.isArray(value) ? Object.entries(value) : [];
  if (!entries.some(([key]) => SECTIONS.some((section) => section === key))) {
    const hint = entries.map(([key]) => didYouMean(key, SECTIONS)).find(Boolean) ?? "";
    throw document.refusal([{ path: [], message: `Expected a list under "loops", "workflows" or "routes"${hint}` }]);
  }
  return document.parse(schema, { value: Object.fromEntries(entries.filter(([key]) => !key.startsWith("x-"))) });
}

/** Other machines have files at the same path, and a server hears from them all. */
function sourceOf(file: string, { isLocal }: Place): string {
  return `${isLocal ? "" : `${Deno.hostname()}:`}${Deno.realPathSync(file)}`;
}

async function readDefinitions(
  { input, env, plan }: ApplyCall,
  document: Document,
): Promise<InputOf<"applyDefinitions">> {
  const top = readTop(document);
  // A pipe, such as the shell's <(...), lies in no directory.
  const isFile = input.file !== "-" && Deno.statSync(input.file).isFile;
  const cwd = isFile ? Deno.realPathSync(absolutePath(dirname(input.file))) : Deno.cwd();
  const place = { origin: { cwd, path: env.PATH, home: env.HOME }, isLocal: plan.kind === "embedded_client" };
  const source = top.source ?? (isFile ? sourceOf(input.file, place) : undefined);
  if (input.prune && source === undefined) {
    throw usage('Cannot prune from a pipe, which has no path to be known by: give the definitions a "source"');
  }
  const workflows = [];
  for (const [index, value] of (top.workflows ?? []).entries()) {
    workflows.push(await workflowIn(document, value, ["workflows", index]));
  }
  const loops = readLoops(document, top.loops ?? [], place);
  const routes = readRoutes(document, top.routes ?? [], place);
  return { source, loops, workflows, routes, prune: input.prune, dryRun: input.dryRun };
}

/** The application names the item at fault by its path, which becomes a place in the file. */
function placed(error: unknown, document: Document): unknown {
  const match = isLoopsError(error) &&
    /^(?:Invalid )?(loops|workflows|routes)\.(\d+)(?:: |\.)(.*)$/s.exec(error.message);
  if (!match) return error;
  const [section, index, cause] = [match[1]!, Number(match[2]), match[3]!];
  const item = (document.value as Record<string, { name: unknown }[]>)[section]![index]!;
  const { path, message } = section === "loops"
    ? problemIn(item, index, cause)
    : { path: [section, index], message: cause };
  return new LoopsError(error.code, `${document.positionOf(path)}: ${quote(String(item.name))}: ${message}`);
}

/** `loops apply` */
export async function apply(call: ApplyCall): Promise<Answer> {
  const document = await (await import("../documents/read.bundle.ts")).readDocument(call.input.file);
  const definitions = await readDefinitions(call, document);
  const connection = await call.connect();
  const { dryRun, unchanged, ...answer } = await connection.app.applyDefinitions(definitions)
    .catch((error) => Promise.reject(placed(error, document)));
  const changes = answer.changes.map(changeOf);
  if (!dryRun && changes.some(({ kind, action }) => kind === "loop" && action !== "archive")) {
    warnIfNoDaemon(connection);
  }
  const counts = [...Map.groupBy(changes, ({ action }) => action)]
    .map(([action, { length }]) => `${length} ${dryRun ? `to ${action}` : PAST[action]}`);
  const summary = [...counts, `${unchanged} unchanged`].join(", ");
  return {
    json: { dryRun, changes, unchanged },
    text: () =>
      changes.length === 0 ? [`No changes: ${summary}.`] : [
        ...changes.flatMap(changeLines),
        "",
        dryRun ? `Dry run: ${summary}. Nothing was changed.` : `Applied: ${summary}.`,
      ],
  };
}
