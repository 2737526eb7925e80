import { dirname } from "node:path";
import { exists } from "../../adapters/backup/files.ts";
import { previewBundle, writeBundle } from "../../adapters/bundles/write.ts";
import { invalid, quote } from "../../core/errors.ts";
import type { Answer } from "../command.ts";
import { absolutePath } from "../paths.ts";
import { warn } from "../terminal/write.ts";
import type { ExportCall } from "../transfer/export.ts";
import { usage } from "../values.ts";
import { VERSION } from "../version.ts";
import { inCourse, isDatabase } from "./course.ts";
import { sectionName } from "./report.ts";

/** An earlier export is replaced. A device or a database is not. */
function checkDestination(path: string): void {
  const refuse = (cause: string) => invalid(`Cannot export to ${quote(path)}: ${cause}`);
  if (!exists(dirname(path))) throw refuse("its directory does not exist");
  if (!exists(path)) return;
  if (!Deno.lstatSync(path).isFile) throw refuse("it is not a plain file");
  using file = Deno.openSync(path);
  if (isDatabase(file)) throw refuse("it is a database");
}

/** `loops export` */
export async function exportBundle({ input, connect, plan }: ExportCall): Promise<Answer> {
  const { dryRun = false, secrets = false } = input;
  if (input.label) throw usage("Cannot use --label without --definitions: a bundle holds everything");
  if (input.file === "-" || (input.file === undefined && !dryRun)) {
    throw usage("Cannot export a bundle without a file: name one with --file");
  }
  const file = input.file && absolutePath(input.file);
  if (file) checkDestination(file);
  const { app } = await connect();
  const source = { backend: plan.kind === "embedded_client" ? "sqlite" : "postgres" };
  const options = { packageVersion: VERSION, source, includes: { secrets, runs: !input.noRuns } };
  const bundle = await inCourse((course) =>
    file && !dryRun ? writeBundle(app, file, { ...options, ...course }) : previewBundle(app, { ...options, ...course })
  );
  for (const warning of bundle.warnings) warn(warning);
  const contents = Object.entries(bundle.counts).filter(([, count]) => count > 0)
    .map(([section, count]) => `  ${sectionName(section)}: ${count}`);
  return {
    json: { ok: true, dryRun, file, bundle },
    text: () => [
      `${dryRun ? "Would export" : `Exported to ${file}`}${contents.length > 0 ? ":" : ": the store is empty"}`,
      ...contents,
      ...secrets && !dryRun ? ["It holds secrets, so keep it private."] : [],
    ],
  };
}
