import { findProgram } from "../../adapters/process/program.ts";
import type { Entry } from "../../core/crontab/parse.ts";
import { quote } from "../../core/errors.ts";
import { absolutePath } from "../paths.ts";
import { usage } from "../values.ts";

const SYSTEM_PATH = /\/etc\/(crontab$|cron\.d\/)/;
const USER_THEN_MORE = /^([a-z_][\w.-]*)[ \t]+(\S)/i;
/** What a shell runs without looking on the PATH, and a path may follow. */
const BUILT_IN = new Set(["cd", "command", "eval", "exec", "if", "source", "time"]);

function accounts(): Set<string> {
  return new Set(Deno.readTextFileSync("/etc/passwd").match(/^[^:#\n]+/gm));
}

function isProgram(word: string, { variables }: Entry, path = ""): boolean {
  try {
    const PATH = `${variables.PATH ?? ""}:${path}:/usr/bin:/bin:/usr/sbin:/sbin`;
    return BUILT_IN.has(word) || findProgram({ argv: [word], env: { PATH } }) !== "";
  } catch {
    return false;
  }
}

/** Whether each job starts with its user, as in a system crontab. Refuses to guess where the lines leave doubt. */
export function hasUserColumn(entries: Entry[], where: { file: string; user: string; path?: string }): boolean {
  if (SYSTEM_PATH.test(absolutePath(where.file))) return true;
  const starts = entries.map((entry) => {
    const [, word = "", next] = USER_THEN_MORE.exec(entry.rest) ?? [];
    return { entry, word, next };
  });
  const unknown = starts.filter(({ entry, word }) => word && !isProgram(word, entry, where.path));
  const users = unknown.length > 0 ? accounts().add(where.user) : new Set();
  const named = unknown.find(({ word }) => users.has(word));
  const couldAllBe = starts.every(({ word }) => word);
  if (named && couldAllBe) return true;
  const doubtful = named ?? (couldAllBe ? unknown.find(({ next }) => next === "/") : undefined);
  if (!doubtful) return false;
  throw usage(
    `Line ${doubtful.entry.line}: Cannot tell whether ${quote(doubtful.word)} is a user or a program: ` +
      "give --system if each job names its user, or else --no-system",
  );
}
