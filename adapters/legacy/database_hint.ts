import { statOf } from "../process/stat.ts";

const databaseIn = (dataDir: string) => `${dataDir}/loops.db`;

/** Its presence says that the `loops.db` beside it has been imported. */
const markIn = (dataDir: string) => `${dataDir}/imported-0.4`;

/** What to tell a user whose data directory has a database of 0.4 that is not imported. Without one, it costs one stat. */
export function importHint(dataDir: string): string | undefined {
  const path = databaseIn(dataDir);
  if (!statOf(path)) return undefined;
  try {
    Deno.openSync(markIn(dataDir)).close();
  } catch {
    return `The loops of Loops 0.4 in ${path} are not imported: see what would come with "loops import ${path}"`;
  }
}

/** Ends the hint, if the file that was imported is the data directory's own. */
export function markImported(dataDir: string, realPath: string): void {
  if (importHint(dataDir) && Deno.realPathSync(databaseIn(dataDir)) === realPath) {
    Deno.writeTextFileSync(markIn(dataDir), `${new Date().toISOString()}\n`, { mode: 0o600 });
  }
}
