import { createHash, timingSafeEqual } from "node:crypto";
import { messageOf, quote } from "../../core/errors.ts";
import { misconfigured } from "../../core/roles/settings.ts";

const TOKEN_BYTES = 32;
const MAX_FILE_BYTES = 4096;

/** Writes a random token to `path`, readable only by its owner, unless the file exists. */
export function ensureToken(path: string): void {
  const token = crypto.getRandomValues(new Uint8Array(TOKEN_BYTES)).toHex();
  try {
    Deno.writeTextFileSync(path, `${token}\n`, { createNew: true, mode: 0o600 });
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
  }
}

/** Refuses a token that is easy to guess, or that no header can carry. */
export function checkTokenStrength(token: string): string {
  if (/^[!-~]{16,}$/.test(token)) return token;
  throw misconfigured("A token must hold 16 or more printable ASCII characters, with no spaces");
}

/** The token in a file. Whoever has it can run commands as this user, so a weak or exposed one is refused. */
export function readToken(path: string): string {
  try {
    const { mode, isFile, size } = Deno.statSync(path);
    if (!isFile || size > MAX_FILE_BYTES) throw new Error(`it must be a file of at most ${MAX_FILE_BYTES} bytes`);
    if (mode! & 0o077) throw new Error("other users have access to it; use chmod 600");
    return checkTokenStrength(Deno.readTextFileSync(path).trim());
  } catch (error) {
    throw misconfigured(`Cannot use the token in ${quote(path)}: ${messageOf(error)}`);
  }
}

/** Compares in a time that tells nothing of the token, not even its length. */
export function isSameToken(given: string, token: string): boolean {
  const digest = (text: string) => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(token));
}
