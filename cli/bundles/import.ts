import { keepBackup } from "../../adapters/backup/create.ts";
import { exists } from "../../adapters/backup/files.ts";
import { BundleFile } from "../../adapters/bundles/file.ts";
import { importSource } from "../../adapters/bundles/send.ts";
import { bundleSource, type Course, type Source } from "../../adapters/bundles/source.ts";
import { isLegacyBundle, legacyBundleSource } from "../../adapters/legacy/bundle.ts";
import { legacyDatabaseSource } from "../../adapters/legacy/database.ts";
import { DatabaseCopy } from "../../adapters/legacy/database_copy.ts";
import { markImported } from "../../adapters/legacy/database_hint.ts";
import { withChecksums } from "../../adapters/store/ledger.ts";
import { SQLITE_MIGRATIONS } from "../../adapters/store/sqlite/migrations.ts";
import { storePath } from "../../adapters/store/sqlite/open.ts";
import { BUNDLE_SCHEMA } from "../../core/bundles/sections.ts";
import { invalid, isLoopsError, messageOf, quote } from "../../core/errors.ts";
import { type Answer, flagName } from "../command.ts";
import { warnIfNoDaemon } from "../connect.ts";
import { zoneOf } from "../loops/schedule.ts";
import type { ImportCall } from "../transfer/import.ts";
import { usage } from "../values.ts";
import { inCourse, isDatabase } from "./course.ts";
import { reportOf } from "./report.ts";

/** A server answers the commit of a long history only once all of it is stored. */
const COMMIT_TIMEOUT = "1h";

/** Tells what kind of file it is from its content, and checks it. */
function openSource({ input }: ImportCall, { progress }: Course, opened: DisposableStack): Source {
  if (input.file === "-" || !Deno.statSync(input.file).isFile) {
    throw new Error("a bundle or a database must be a plain file; for a crontab, add --crontab");
  }
  const path = Deno.realPathSync(input.file);
  const file = opened.use(Deno.openSync(path));
  const surroundings = { zone: zoneOf(input), machineId: input.machine };
  if (isDatabase(file)) return legacyDatabaseSource(opened.use(new DatabaseCopy(path)), path, surroundings);
  const bundle = new BundleFile(file);
  if (isLegacyBundle(bundle)) return legacyBundleSource(bundle, surroundings, progress);
  const { schema } = bundle.header;
  if (schema !== BUNDLE_SCHEMA) throw new Error(`its schema is ${quote(String(schema))}, not "${BUNDLE_SCHEMA}"`);
  if (input.tz ?? input.machine) throw usage("Cannot use --tz or --machine with this bundle: its loops have their own");
  return bundleSource(bundle, progress);
}

async function importFrom(call: ImportCall, source: Source, course: Course): Promise<Answer> {
  const { input, plan: role } = call;
  const { apply = false, replace = false, activate = false, partial = false } = input;
  const dataDir = role.kind === "embedded_client" ? role.dataDir : undefined;
  const backup = apply && dataDir && exists(storePath(dataDir))
    ? keepBackup(dataDir, "import", { known: await withChecksums(SQLITE_MIGRATIONS), progress: course.progress })
    : undefined;
  call.env.LOOPS_API_TIMEOUT ||= COMMIT_TIMEOUT;
  const connection = await call.connect();
  const options = { apply, replace, activate, partial, runs: !input.noRuns, ...course };
  const { plan, arrival } = await importSource(connection.app, source, options);
  if (arrival && dataDir) markImported(dataDir, Deno.realPathSync(input.file));
  if (arrival?.active) warnIfNoDaemon(connection);
  const view = plan.view({ dryRun: !apply, replace });
  const applied = (["workflows", "loops", "runs"] as const).map((
    name,
  ) => [name, plan.count(["insert", "update"], name)]);
  return {
    json: arrival
      ? { ok: true, backupPath: backup?.path, plan: view, applied: Object.fromEntries(applied), ...arrival }
      : view,
    text: () => reportOf(plan, source.warnings, arrival, backup?.path),
  };
}

/** `loops import`, for a bundle or a database of 0.4 */
export function importBundle(call: ImportCall): Promise<Answer> {
  const stray = (["system", "noSystem", "user"] as const).find((flag) => call.input[flag] !== undefined);
  if (stray) throw usage(`Cannot use ${flagName(stray)} without --crontab`);
  return inCourse(async (course) => {
    using opened = new DisposableStack();
    try {
      return await importFrom(call, openSource(call, course, opened), course);
    } catch (error) {
      // The application's own errors have codes. Any other is about the file.
      if (isLoopsError(error)) throw error;
      const cause = error instanceof Deno.errors.NotFound ? "it does not exist" : messageOf(error);
      throw invalid(`Cannot import ${quote(call.input.file)}: ${cause}`);
    }
  });
}
