import { dirname } from "node:path";

/** The ending of a file that is still being written. */
export const PARTIAL = ".partial";

/** Whether anything has this path, even a link that leads nowhere. */
export function exists(path: string): boolean {
  try {
    return Boolean(Deno.lstatSync(path));
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return false;
    throw error;
  }
}

/** Removes a file or directory if it is there. */
export function discard(path: string): void {
  if (exists(path)) Deno.removeSync(path, { recursive: true });
}

function flush(path: string): void {
  const file = Deno.openSync(path);
  try {
    file.syncSync();
  } finally {
    file.close();
  }
}

/** Gives a finished file its name, so that after a power cut the name has all of it or is as it was. */
export function publish(finished: string, path: string): void {
  flush(finished);
  Deno.renameSync(finished, path);
  flush(dirname(path));
}

/** Replaces a private file in one step that survives a power cut. */
export function writeDurably(path: string, text: string): void {
  Deno.writeTextFileSync(path + PARTIAL, text, { mode: 0o600 });
  publish(path + PARTIAL, path);
}

/** Like `discard`, so that no power cut brings the file back. */
export function discardDurably(path: string): void {
  discard(path);
  flush(dirname(path));
}
