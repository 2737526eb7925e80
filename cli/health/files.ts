import { messageOf, quote } from "../../core/errors.ts";
import type { Call } from "../command.ts";
import { warn } from "../terminal/write.ts";

type Cursors = Record<string, { lastFingerprint?: string; updatedAt: string } | undefined>;

/** The present, as part of a file's name. */
export const stamp = (): string => new Date().toISOString().replace(/[:.]/g, "-");

/** Writes a private file whole or not at all, and returns its absolute path. */
export async function writeFile(path: string, text: string): Promise<string> {
  await Deno.mkdir(path.replace(/\/[^/]*$/, ""), { recursive: true, mode: 0o700 });
  await Deno.writeTextFile(`${path}.${Deno.pid}`, `${text}\n`, { mode: 0o600 });
  await Deno.rename(`${path}.${Deno.pid}`, path);
  return await Deno.realPath(path);
}

/** Where this client keeps its own files. A remote one has no data directory. */
export function stateDirectory({ plan, env }: Call): string {
  if (plan.kind === "embedded_client") return plan.dataDir;
  return `${env.XDG_STATE_HOME || `${env.HOME}/.local/state`}/loops`;
}

/** The last finding filed under each set of options. To lose these costs only the turn, as tasks are deduplicated. */
export async function readCursors(directory: string): Promise<Cursors> {
  const path = `${directory}/route-cursors.json`;
  try {
    return { ...JSON.parse(await Deno.readTextFile(path)) };
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) {
      warn(`Cannot read ${quote(path)}, so filing starts over: ${messageOf(error)}`);
    }
    return {};
  }
}

/** Moves one cursor, and leaves the others as they are. */
export async function writeCursor(directory: string, key: string, lastFingerprint: string): Promise<void> {
  const cursors = { ...await readCursors(directory), [key]: { lastFingerprint, updatedAt: new Date().toISOString() } };
  await writeFile(`${directory}/route-cursors.json`, JSON.stringify(cursors, null, 2));
}

/** Keeps other calls from filing until it is disposed, so that two neither make one list twice nor lose a cursor. */
export async function filingLock(directory: string): Promise<Disposable> {
  await Deno.mkdir(directory, { recursive: true, mode: 0o700 });
  const file = await Deno.open(`${directory}/route-cursors.lock`, { create: true, write: true, mode: 0o600 });
  await file.lock(true);
  return file;
}
