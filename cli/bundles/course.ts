import type { Course } from "../../adapters/bundles/source.ts";
import { interruptible } from "../signals.ts";
import { progressReporter } from "../terminal/progress.ts";

const SQLITE_MAGIC = "SQLite format 3\0";

/** Runs long work that shows its progress, and that cleans up after itself when it is interrupted. */
export function inCourse<T>(work: (course: Course) => Promise<T>): Promise<T> {
  const stop = new AbortController();
  return interruptible(() => stop.abort(), () => work({ progress: progressReporter(), signal: stop.signal }));
}

/** Whether an open file is an SQLite database. */
export function isDatabase(file: Deno.FsFile): boolean {
  const start = new Uint8Array(SQLITE_MAGIC.length);
  file.readSync(start);
  return new TextDecoder().decode(start) === SQLITE_MAGIC;
}
