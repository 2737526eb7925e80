import { invalid, quote } from "../errors.ts";
import type { Host } from "../ports.ts";
import type { Fields } from "./event.ts";
import type { Settings } from "./settings.ts";

/** Where an event's run works. */
export interface Project {
  path: string;
  /** What it counts under: its repository, where that is known. */
  key: string;
  /** The root that it must really lie in, which only the worker can tell. */
  unverifiedRoot?: string;
}

/** Follows links, and finds the top of the git repository. Only a host has the files. */
export type Locate = Host["locateProject"];

function normalized(path: string): string {
  return `/${path.split("/").filter((part) => part !== "" && part !== ".").join("/")}`;
}

export function isWithin(path: string, root: string): boolean {
  return `${normalized(path)}/`.startsWith(`${normalized(root)}/`.replace("//", "/"));
}

/** The directory that an event or a task asks for. */
export function namedDirectory(fields: Fields): string | undefined {
  return fields.text("project_path", "working_dir", "cwd");
}

async function declared(path: string, locate?: Locate): Promise<Project> {
  const top = locate ? (await locate(path)).top : normalized(path);
  return { path: top, key: top };
}

/** The route's project, else the one that the event names inside the route's roots, else the first root. */
export async function projectOf(settings: Settings, fields: Fields, locate?: Locate): Promise<Project> {
  const { projectPath, root: roots = [] } = settings;
  const named = namedDirectory(fields);
  if (projectPath !== undefined || named === undefined) return await declared(projectPath ?? roots[0]!, locate);
  const outside = () =>
    invalid(`Cannot work in ${quote(named)}: an event may name only a directory in ${roots.map(quote).join(", ")}`);
  if (!named.startsWith("/") || named.length > 4096 || named.split("/").includes("..")) throw outside();
  const root = roots.find((root) => isWithin(named, root));
  if (!locate) {
    if (!root) throw outside();
    // Naming ever deeper directories must not get around the cap on a project.
    const [child = ""] = normalized(named).slice(normalized(root).length).split("/").filter(Boolean);
    return { path: normalized(named), key: normalized(`${root}/${child}`), unverifiedRoot: root };
  }
  const found = await Promise.allSettled(roots.map(locate));
  const realRoots = found.flatMap((root) => root.status === "fulfilled" ? root.value.real : []);
  const isAllowed = (path: string) => realRoots.some((root) => isWithin(path, root));
  if (!root && !isAllowed(named)) throw outside();
  const { real, top } = await locate(named);
  if (!isAllowed(real)) throw outside();
  return { path: isAllowed(top) ? top : real, key: top };
}
