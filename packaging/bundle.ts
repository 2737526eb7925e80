import { basename } from "node:path";
import { isProven } from "./gates/record.ts";
import { ROOT, runDeno, sourceFiles } from "./sources.ts";

/**
 * A module `NAME.bundle.ts`, reached only through `import()`, becomes `NAME.js` with its own copy of all that it
 * uses. Heavy code goes there, because quick commands pay for every byte of `cli.js`, and more for split chunks.
 */
export const SEPARATE = ".bundle.ts";

/** Where `deno task build` writes. */
export const DIST = `${ROOT}dist`;

/** The file names of the bundles that `deno task build` writes. */
export function bundleNames(): string[] {
  const separate = sourceFiles().filter((file) => file.endsWith(SEPARATE));
  return ["cli.js", "rest.js", ...separate.map((file) => `${basename(file, SEPARATE)}.js`).sort()];
}

/** Bundles the entries, leaving out the modules that are bundles of their own. */
export async function bundle(entries: string[], flags: string[]): Promise<void> {
  const others = sourceFiles().filter((file) => file.endsWith(SEPARATE) && !entries.includes(file));
  const external = [...others, `rest${SEPARATE}`].map((file) => `--external=*/${basename(file)}`);
  if (!await runDeno(["bundle", "-q", "--minify", ...external, ...flags, ...entries])) {
    throw new Error(`Cannot bundle ${entries.join(", ")}`);
  }
}

let proven: Promise<boolean> | undefined;

/** Points a bundle's imports of other bundles at `directory`, which is relative to it, and stamps its readiness. */
export async function finishBundle(path: string, directory: string): Promise<void> {
  // Deno would read every bundle that a literal names at each start, and hold 300 MB after parsing them at the first.
  const code = (await Deno.readTextFile(path))
    .replace(/import\("[^"]*\/([\w-]+)\.bundle\.ts"\)/g, `import(String("${directory}/$1.js"))`);
  const isTested = await (proven ??= isProven(ROOT));
  await Deno.writeTextFile(path, isTested ? code.replace('"readiness=unproven"', '"readiness=tested"') : code);
}
