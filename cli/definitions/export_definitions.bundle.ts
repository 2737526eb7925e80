import { dump } from "js-yaml";
import type { LoopItem } from "../../core/definitions/loop_definition.ts";
import { isConcealed } from "../../core/definitions/secrets.ts";
import { invalid, messageOf, quote } from "../../core/errors.ts";
import { definitionSchema, normalizeDefinition } from "../../core/loops/create.ts";
import type { Answer } from "../command.ts";
import { definitionOf } from "../loops/definition.ts";
import { counted } from "../terminal/format.ts";
import { warn, writeBytes } from "../terminal/write.ts";
import type { ExportCall } from "../transfer/export.ts";
import { commaList } from "../values.ts";
import { fieldChanges } from "./diff.ts";
import { fileLoopOf, fileWorkflowOf } from "./file_form.ts";

const NAMES_SHOWN = 10;
/** These are a note of where something came from, or mean the same when they are absent. */
const HARMLESS = /^(paused|target\.(path|promptSource\..*|allowlist\.(enforcement|safetyReason)))$/;
const isBlank = (value: unknown) => !value || (Array.isArray(value) && value.length === 0);

const schema = definitionSchema();

/** The fields that reading the file would not bring back. Only the API and other tools can have set them. */
function lostFields(loop: LoopItem): string[] {
  try {
    const again = schema.parse(definitionOf(loop.name, fileLoopOf(loop)));
    const [before, after] = [loop, again].map((item) => normalizeDefinition(item, 0));
    return fieldChanges(before!, after!)
      .filter(({ field, from, to }) => !HARMLESS.test(field) && !(isBlank(from) && isBlank(to)) && from !== undefined)
      .map(({ field }) => field);
  } catch (error) {
    return [messageOf(error)];
  }
}

function warnOf(items: string[], cause: string): void {
  const more = items.length > NAMES_SHOWN ? ` and ${items.length - NAMES_SHOWN} more` : "";
  if (items.length > 0) warn(`${cause}: ${items.slice(0, NAMES_SHOWN).join(", ")}${more}`);
}

/** Writes aside and renames, so that a failure leaves the old file whole. */
async function save(path: string, text: string, mode: number): Promise<void> {
  const existing = await Deno.stat(path).catch(() => undefined);
  if (existing && !existing.isFile) return Deno.writeTextFile(path, text);
  const real = existing ? await Deno.realPath(path) : path;
  const aside = `${real}.${Deno.pid}.new`;
  try {
    await Deno.writeTextFile(aside, text, { mode: mode & (existing?.mode ?? 0o666), createNew: true });
    await Deno.rename(aside, real);
  } finally {
    await Deno.remove(aside).catch(() => {});
  }
}

/** `loops export --definitions` */
export async function exportDefinitions({ input, json, plan, connect }: ExportCall): Promise<Answer | void> {
  const { file = "-", secrets } = input;
  const { over, ...stored } = await (await connect()).app.exportDefinitions({
    labels: commaList(input.label),
    secrets,
  });
  const loops = stored.loops.map((loop) => {
    // Read on this machine, a loop without a directory would get the file's.
    const { target } = loop;
    const isUnplaced = plan.kind === "embedded_client" && !target.cwd &&
      !(target.type === "command" && target.likeCron);
    return fileLoopOf(isUnplaced ? { ...loop, target: { ...target, cwd: "none" } } : loop);
  });
  const others = Object.entries({
    workflows: stored.workflows.map(fileWorkflowOf),
    routes: stored.routes.map(({ path: _ofThisMachine, ...route }) => route),
  });
  const content = { loops, ...Object.fromEntries(others.filter(([, items]) => items.length > 0)) };

  warnOf(over.map(quote), "Left out, as their time has passed");
  const lost = stored.loops.flatMap((loop) => lostFields(loop).map((field) => `${quote(loop.name)} (${field})`));
  warnOf(lost, "A file has no key for these settings, so applying it drops them");
  warnOf(
    Object.values(stored).flat().filter(isConcealed).map(({ name }) => quote(name)),
    "Secrets are marked out, so these apply only where they are stored already (or add --secrets)",
  );
  if (file === "-" && json) return { json: content, text: () => [] };
  const text = /\.json$/i.test(file)
    ? `${JSON.stringify(content, null, 2)}\n`
    : dump(content, { lineWidth: -1, noRefs: true });
  if (file === "-") return void await writeBytes("stdout", new TextEncoder().encode(text), true);
  await save(file, text, secrets ? 0o600 : 0o644).catch((error) => {
    throw invalid(`Cannot write ${quote(file)}: ${messageOf(error)}`);
  });
  const counts = Object.entries(stored).map(([section, { length }]) => [section, length] as const);
  return {
    json: { file, ...Object.fromEntries(counts) },
    text:
      () => [`Wrote ${counts.map(([section, count]) => counted(count, section.slice(0, -1))).join(", ")} to ${file}`],
  };
}
