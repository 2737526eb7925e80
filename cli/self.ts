/** The command that starts this program again, whether it runs compiled, bundled or from source. */
export function selfCommand(): string[] {
  if (Deno.build.standalone) return [Deno.execPath()];
  // Source needs the checkout's import map; a bundle must ignore any configuration that lies near it.
  const isolation = Deno.mainModule.endsWith(".ts") ? [] : ["--no-config", "--no-lock", "--unstable-no-legacy-abort"];
  return [Deno.execPath(), "run", "-A", "-q", ...isolation, Deno.mainModule];
}
