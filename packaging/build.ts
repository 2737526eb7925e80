import { basename } from "node:path";
import { parseArgs } from "node:util";
import { bundle, bundleNames, finishBundle, SEPARATE } from "./bundle.ts";
import { compileQuickCommandsEagerly } from "./eager.ts";
import { ROOT, sourceFiles } from "./sources.ts";
import { splitCli } from "./split.ts";
import { fillScript } from "./template.ts";

const PAGES_MODULE = "adapters/web/pages.bundle.ts";

/** A link costs nothing and outlives the cache that Deno came from, but cannot cross file systems. */
async function placeRuntime(path: string): Promise<void> {
  const runtime = await Deno.realPath(Deno.execPath());
  await Deno.link(runtime, path).catch(() => Deno.copyFile(runtime, path));
}

async function writeBundle(entry: string, path: string): Promise<void> {
  await bundle([entry], ["--output", path]);
  await finishBundle(path, ".");
}

/** The dashboard's module reads and bundles its sources, so the build keeps its result. */
async function writePages(path: string): Promise<void> {
  const { PAGES } = await import(ROOT + PAGES_MODULE);
  await Deno.writeTextFile(path, `export const PAGES = ${JSON.stringify(PAGES)};\n`);
}

/** Builds into `outDir`. Each file is written aside and renamed, so that others can go on using the directory. */
async function build(outDir: string): Promise<void> {
  const names = bundleNames();
  if (new Set(names).size < names.length) throw new Error(`Cannot build: two bundles share a name in ${names}`);
  await Deno.mkdir(`${outDir}/bin`, { recursive: true });
  const staging = await Deno.realPath(await Deno.makeTempDir({ dir: outDir, prefix: ".build-" }));
  try {
    const separate = sourceFiles().filter((file) => file.endsWith(SEPARATE));
    const entries = separate.map((file) => [`${basename(file, SEPARATE)}.js`, file] as const);
    for (const [name, entry] of [...entries, ...Object.entries(await splitCli(staging))]) {
      await (entry === PAGES_MODULE ? writePages(`${staging}/${name}`) : writeBundle(entry, `${staging}/${name}`));
    }
    await compileQuickCommandsEagerly(`${staging}/cli.js`, staging);
    await placeRuntime(`${staging}/deno`);
    await Deno.mkdir(`${staging}/bin`);
    await Deno.writeTextFile(`${staging}/bin/loops`, fillScript("launcher.sh"), { mode: 0o755 });
    for (const file of ["deno", ...names.toReversed(), "bin/loops"]) {
      await Deno.rename(`${staging}/${file}`, `${outDir}/${file}`);
    }
  } finally {
    await Deno.remove(staging, { recursive: true });
  }
}

const { values } = parseArgs({ args: Deno.args, options: { out: { type: "string", default: `${ROOT}dist` } } });
await build(values.out);
