import { quote } from "../../core/errors.ts";
import { misconfigured } from "../../core/roles/settings.ts";
import { absolutePath } from "../paths.ts";
import { launchedFile } from "../self.ts";

function realPath(path: string): string | undefined {
  try {
    return Deno.realPathSync(path);
  } catch {
    return undefined;
  }
}

/**
 * The path of this program that outlives an upgrade: a link on `PATH` if there is one, since package managers keep
 * the file itself in a directory named for its version.
 */
export function installedPath(env: Record<string, string>): string {
  const launched = launchedFile();
  const file = launched && realPath(absolutePath(launched));
  if (!file) throw misconfigured("Cannot tell where loops is installed: give --exe");
  const links = (env.PATH ?? "").split(":").filter((dir) => dir.startsWith("/")).map((dir) => `${dir}/loops`);
  const path = links.find((link) => realPath(link) === file) ?? file;
  if (path.includes("/_npx/")) throw misconfigured(`Cannot start a service from ${quote(path)}: it is in npx's cache`);
  return path;
}
