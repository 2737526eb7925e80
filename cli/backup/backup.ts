import type { Digests } from "../../adapters/store/digest/digest.ts";
import { withChecksums } from "../../adapters/store/ledger.ts";
import { SQLITE_MIGRATIONS } from "../../adapters/store/sqlite/migrations.ts";
import { misconfigured } from "../../core/roles/settings.ts";
import type { Answer, Call } from "../command.ts";
import { absolutePath } from "../paths.ts";
import { counted, moment } from "../terminal/format.ts";
import { progressReporter } from "../terminal/progress.ts";
import { warn } from "../terminal/write.ts";
import { usage } from "../values.ts";

async function prepare({ plan, input }: Call<{ file: string }>) {
  if (plan.kind !== "embedded_client") {
    throw misconfigured("Cannot back up or restore as a remote client: a server's database is saved with pg_dump");
  }
  if (input.file === "-" || input.file === "") throw usage("Cannot use a pipe for a backup: name a file");
  return {
    backups: await import("../../adapters/backup/backup.bundle.ts"),
    dataDir: plan.dataDir,
    path: absolutePath(input.file),
    options: { known: await withChecksums(SQLITE_MIGRATIONS), progress: progressReporter() },
  };
}

function contents(tables: Digests): string {
  const rows = Object.values(tables).reduce((sum, table) => sum + table.rows, 0);
  return `${counted(rows, "row")} in ${counted(Object.keys(tables).length, "table")}`;
}

/** `loops backup create` */
export async function create(call: Call<{ file: string }>): Promise<Answer> {
  const { backups, dataDir, path, options } = await prepare(call);
  const backup = backups.createBackup(dataDir, path, options);
  return {
    json: { ok: true, ...backup },
    text: () => [`Backed up ${contents(backup.tables)} to ${path}, and verified the copy.`],
  };
}

/** `loops backup restore` */
export async function restore(call: Call<{ file: string; activate?: boolean }>): Promise<Answer> {
  const { backups, dataDir, path, options } = await prepare(call);
  const restored = await backups.restoreBackup(dataDir, path, { ...options, activate: !!call.input.activate, warn });
  const { tables, createdAt, backupPath, held, active, heldItems, cancelledRuns } = restored;
  return {
    json: { ok: true, path, ...restored },
    text: () =>
      [
        `Restored ${contents(tables)}, verified as of ${moment(createdAt)}.`,
        backupPath && `The store that was replaced is kept as ${backupPath}`,
        cancelledRuns && `Cancelled ${counted(cancelledRuns, "run")} that the backup caught under way.`,
        held && `Held ${counted(held, "loop")}; once no other scheduler has them, run "loops activate".`,
        heldItems && `Held work items and workflow runs (${heldItems}); "loops activate" lets them go on.`,
        active && `Activated ${counted(active, "loop")}; run "loops daemon start" to schedule them.`,
      ].filter((line) => typeof line === "string"),
  };
}
