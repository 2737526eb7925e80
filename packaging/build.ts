import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

async function bundle(entry: string, output: string): Promise<void> {
  const { success } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", "-q", "--minify", "--output", output, entry],
    cwd: ROOT,
  }).spawn().status;
  if (!success) throw new Error(`Cannot bundle ${entry}`);
}

/** A link costs nothing and outlives the cache that Deno came from, but cannot cross file systems. */
async function placeRuntime(path: string): Promise<void> {
  const runtime = await Deno.realPath(Deno.execPath());
  await Deno.link(runtime, path).catch(() => Deno.copyFile(runtime, path));
}

/** Builds into `outDir`. Each file is written aside and renamed, so that others can go on using the directory. */
async function build(outDir: string): Promise<void> {
  await Deno.mkdir(`${outDir}/bin`, { recursive: true });
  const staging = await Deno.realPath(await Deno.makeTempDir({ dir: outDir, prefix: ".build-" }));
  try {
    await Deno.mkdir(`${staging}/bin`);
    await Promise.all([bundle("cli/main.ts", `${staging}/cli.js`), placeRuntime(`${staging}/deno`)]);
    await Deno.writeFile(`${staging}/bin/loops`, await Deno.readFile(`${ROOT}packaging/launcher.sh`), { mode: 0o755 });
    for (const file of ["deno", "cli.js", "bin/loops"]) await Deno.rename(`${staging}/${file}`, `${outDir}/${file}`);
  } finally {
    await Deno.remove(staging, { recursive: true });
  }
}

const { values } = parseArgs({ args: Deno.args, options: { out: { type: "string", default: `${ROOT}dist` } } });
await build(values.out);
