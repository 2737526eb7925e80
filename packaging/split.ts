/**
 * A start costs time for every byte of `cli.js`, used or not. So it holds only the modules that the quick commands
 * load, and whatever else they could import goes to `rest.js`, which like any bundle has its own copy of what it needs.
 */
import { cpSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { SEPARATE } from "./bundle.ts";
import { QUICK_COMMANDS, rehearse } from "./rehearse.ts";
import { ROOT } from "./sources.ts";

const MAIN = "cli/main.ts";
/** A remote client's commands are quick too, but cannot be rehearsed without a server. */
const REMOTE_CLIENT = "adapters/sdk/remote.ts";
const OUTWARD = /\bimport\("(\.[^"]+)"\)|"(?:\.\.\/)+deno\.json"/g;

async function quickModules(scratch: string): Promise<Set<string>> {
  const calls = [...QUICK_COMMANDS.map((args) => [ROOT + MAIN, ...args]), [ROOT + REMOTE_CLIENT]];
  const urls = (await rehearse(scratch, calls)).map(({ url }) => url).filter((url) => /^file:.*\.ts$/.test(url));
  return new Set(urls.map((url) => relative(ROOT, fileURLToPath(url))));
}

/** Writes the sources of the two bundles under `scratch`, and returns their entries. */
export async function splitCli(scratch: string): Promise<Record<"cli.js" | "rest.js", string>> {
  const copy = `${scratch}/source`;
  for (const path of ["cli", "core", "adapters", "migrations"]) {
    cpSync(ROOT + path, `${copy}/${path}`, { recursive: true });
  }
  const quick = await quickModules(scratch);
  const others = new Set<string>();
  for (const file of quick) {
    const rewritten = (await Deno.readTextFile(ROOT + file)).replace(OUTWARD, (whole, imported?: string) => {
      if (!imported) return JSON.stringify(relative(dirname(`${copy}/${file}`), `${ROOT}deno.json`));
      const path = join(dirname(file), imported);
      if (quick.has(path) || path.endsWith(SEPARATE)) return whole;
      return `import("./rest${SEPARATE}").then((rest) => rest.default[${[...others.add(path)].indexOf(path)}]())`;
    });
    await Deno.writeTextFile(`${copy}/${file}`, rewritten);
  }
  const rest = `${scratch}/rest.ts`;
  const loaders = [...others].map((path) => `() => import(${JSON.stringify(relative(scratch, ROOT + path))})`);
  await Deno.writeTextFile(rest, `export default [${loaders}];`);
  return { "cli.js": `${copy}/${MAIN}`, "rest.js": rest };
}
