import { scrubText } from "../../core/output/scrub.ts";

const ROTATE_AT_BYTES = 50 * 1024 * 1024;
const MAX_PENDING_LINES = 10_000;

/** A long-lived process's log. Writing never blocks or throws, so a stalled reader or a full disk delays no job. */
export interface Log {
  write(message: string): void;
  /** Resolves once all that was written is out. */
  flushed(): Promise<void>;
}

async function appendRotating(path: string, bytes: Uint8Array): Promise<void> {
  await Deno.writeFile(path, bytes, { append: true, mode: 0o600 });
  if ((await Deno.stat(path)).size < ROTATE_AT_BYTES) return;
  await Deno.rename(`${path}.1`, `${path}.2`).catch(() => {});
  await Deno.rename(path, `${path}.1`);
}

async function writeToStderr(bytes: Uint8Array): Promise<void> {
  for (let written = 0; written < bytes.length;) written += await Deno.stderr.write(bytes.subarray(written));
}

/** Logs timestamped lines to `path`, keeping two older files, or else to stderr. */
export function openLog(path?: string): Log {
  let lines: string[] = [];
  let dropped = 0;
  let writing = Promise.resolve();
  const flush = async (): Promise<void> => {
    const bytes = new TextEncoder().encode(lines.join("") + (dropped > 0 ? `(${dropped} lines were dropped)\n` : ""));
    [lines, dropped] = [[], 0];
    await (path ? appendRotating(path, bytes) : writeToStderr(bytes)).catch(() => {});
  };
  return {
    write(message) {
      if (lines.length === MAX_PENDING_LINES) return void dropped++;
      const oneLine = scrubText(message).replace(
        /\p{Cc}/gu,
        (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`,
      );
      if (lines.push(`${new Date().toISOString()} ${oneLine}\n`) === 1) writing = writing.then(flush);
    },
    flushed: () => writing,
  };
}
