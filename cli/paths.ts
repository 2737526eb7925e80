/** Resolves a path against a directory. `..` is left to the system, which knows where links lead. */
export function absolutePath(path: string, base: () => string = Deno.cwd): string {
  const parts = (path.startsWith("/") ? path : `${base()}/${path}`).split("/");
  return `/${parts.filter((part) => part !== "" && part !== ".").join("/")}`;
}
