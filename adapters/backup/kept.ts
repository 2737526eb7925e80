/** The backups that Loops takes by itself, in the data directory's `backups/`. */
import { discard, exists, PARTIAL } from "./files.ts";

/** Those of 0.4 end in `.db`, and are left alone. */
const KEPT_NAME = /^loops-([a-z-]+)-\d{4}-\d\d-\d\dT[\d-]+Z\.sqlite$/;

/** No backup that is still being written goes untouched for this long. */
const STRAY_AFTER_MS = 24 * 60 * 60_000;

/** What `pruneBackups` found, as paths. */
export interface Pruning {
  backups: { keep: number; kept: string[]; pruned: string[] };
  /** What interrupted backups left behind. */
  strayFiles: string[];
}

/** A new path among the kept backups. `reason` is in lower-case letters and dashes. */
export function keptPath(dataDir: string, reason: string): string {
  Deno.mkdirSync(`${dataDir}/backups`, { recursive: true, mode: 0o700 });
  return `${dataDir}/backups/loops-${reason}-${new Date().toISOString().replace(/[:.]/g, "-")}.sqlite`;
}

/** Deletes all but the newest `keep` backups for each reason, and no file that Loops did not name. */
export function pruneBackups(dataDir: string, { keep, dryRun }: { keep: number; dryRun: boolean }): Pruning {
  const directory = `${dataDir}/backups`;
  const pathOf = (name: string) => `${directory}/${name}`;
  const names = exists(directory) ? [...Deno.readDirSync(directory)].map(({ name }) => name).sort().reverse() : [];
  const byReason = Map.groupBy(names.filter((name) => KEPT_NAME.test(name)), (name) => KEPT_NAME.exec(name)![1]);
  const kept = [...byReason.values()].flatMap((group) => group.slice(0, keep)).map(pathOf);
  const pruned = [...byReason.values()].flatMap((group) => group.slice(keep)).map(pathOf);
  const strayFiles = names.filter((name) => name.startsWith("loops-") && name.endsWith(PARTIAL)).map(pathOf)
    .filter((path) => Date.now() - Deno.statSync(path).mtime!.getTime() > STRAY_AFTER_MS);
  if (!dryRun) [...pruned.flatMap((path) => [path, `${path}-wal`, `${path}-shm`]), ...strayFiles].forEach(discard);
  return { backups: { keep, kept, pruned }, strayFiles };
}
