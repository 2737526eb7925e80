import { isLoopsError, messageOf } from "../../../core/errors.ts";
import { assume, type Pool, rowsOf, type Step } from "./pool.ts";

/** Renews the statistics of the tables that have outgrown theirs. */
export const ANALYZE_GROWN: Step = ["SELECT open_loops_analyze_grown_tables()"];

/** How many rows a server inserts between two looks at the tables' sizes. */
export const ROWS_PER_LOOK = 200;

/**
 * Returns a function to tell of inserted rows. A connection keeps its plans until a table is analysed, and one made
 * for a small table reads all of a tenant's rows. Autovacuum would take up to a minute to notice a burst.
 */
export function watchGrowth(pool: Pool, warn: (message: string) => void): (rows: number) => void {
  let rowsSinceLook = 0;
  let looking = false;
  return (rows) => {
    if ((rowsSinceLook += rows) < ROWS_PER_LOOK || looking) return;
    [rowsSinceLook, looking] = [0, true];
    rowsOf(pool, assume("runtime"), ANALYZE_GROWN)
      .catch((error) => isLoopsError(error, "STORAGE_UNREACHABLE") || warn(messageOf(error)))
      .finally(() => looking = false);
  };
}
