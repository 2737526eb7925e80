/** Resolves a path against a directory. `..` is left to the system, which knows where links lead. */
export function absolutePath(path: string, base: () => string = Deno.cwd): string {
  const parts = (path.startsWith("/") ? path : `${base()}/${path}`).split("/");
  return `/${parts.filter((part) => part !== "" && part !== ".").join("/")}`;
}

/** Whether anything that this user can see is at a path. */
export function exists(path: string): boolean {
  try {
    return Boolean(Deno.statSync(path));
  } catch {
    return false;
  }
}
