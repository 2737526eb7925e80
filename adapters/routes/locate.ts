import { invalid, quote } from "../../core/errors.ts";
import { statOf } from "../process/stat.ts";

/** A directory with its links followed, and the top of the git repository that it lies in, or else itself. */
export function locateProject(path: string): Promise<{ real: string; top: string }> {
  if (!statOf(path)?.isDirectory) return Promise.reject(invalid(`Cannot work in ${quote(path)}: no such directory`));
  const real = Deno.realPathSync(path);
  let top = real;
  while (top !== "" && !statOf(`${top}/.git`)) top = top.slice(0, top.lastIndexOf("/"));
  return Promise.resolve({ real, top: top || real });
}
