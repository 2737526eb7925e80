import { ROOT } from "./sources.ts";

/** Writes a file that derives from the source. With `--check`, fails instead if it is stale. */
export async function writeGenerated(path: string, text: string): Promise<void> {
  if (!Deno.args.includes("--check")) await Deno.writeTextFile(ROOT + path, text);
  else if (await Deno.readTextFile(ROOT + path) !== text) {
    console.error(`${path} is stale: run "deno task generate"`);
    Deno.exitCode = 1;
  }
}
