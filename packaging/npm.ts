import { dirname, join, resolve } from "node:path";
import ts from "typescript";
import manifest from "../package.json" with { type: "json" };
import { bundle, bundleNames, DIST, finishBundle } from "./bundle.ts";
import { bundleSdk } from "./sdk.ts";
import { ROOT } from "./sources.ts";

/** Writes `dist/npm`, which is all that package.json publishes, from the bundles of `deno task build`. */
const OUT = `${DIST}/npm`;
const SDK = "adapters/sdk/sdk.ts";

/** The declarations lie as their sources do, so package.json alone says which module each export is. */
const entries = Object.values(manifest.exports).map(({ types }) => types.replace(/^.*\/types\/(.*)\.d\.ts$/, "$1.ts"));

async function writeDeclaration(source: string, text: string): Promise<void> {
  const path = `${OUT}/types/${source.replace(/\.ts$/, ".d.ts")}`;
  await Deno.mkdir(dirname(path), { recursive: true });
  await Deno.writeTextFile(path, text.replace(/(from "\.[^"]*)\.ts"/g, '$1.js"'));
}

/** Declares the entries and the modules that their types name, each by itself. The SDK's graph is too deep for that. */
async function declareEntries(): Promise<void> {
  const scratch = await Deno.makeTempDir();
  try {
    await bundleSdk(scratch);
    await writeDeclaration(SDK, await Deno.readTextFile(`${scratch}/sdk.d.ts`));
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
  const sources = new Set(entries);
  for (const source of sources) {
    if (source === SDK) continue;
    const { outputText, diagnostics = [] } = ts.transpileDeclaration(
      await Deno.readTextFile(resolve(ROOT, source)),
      {},
    );
    const [fault] = diagnostics;
    if (fault) throw new Error(`Cannot declare ${source}: ${ts.flattenDiagnosticMessageText(fault.messageText, " ")}`);
    for (const [, specifier] of outputText.matchAll(/from "(\.[^"]*)"/g)) {
      sources.add(join(dirname(source), specifier!));
    }
    await writeDeclaration(source, outputText);
  }
}

await Deno.remove(OUT, { recursive: true }).catch(() => {});
await Deno.mkdir(`${OUT}/bin`, { recursive: true });
for (const file of [...bundleNames(), "bin/loops"]) await Deno.copyFile(`${DIST}/${file}`, `${OUT}/${file}`);
// Shared chunks give every export the same LoopsError.
await bundle(entries, ["--code-splitting", `--outdir=${OUT}/lib`]);
for (const { name } of Deno.readDirSync(`${OUT}/lib`)) await finishBundle(`${OUT}/lib/${name}`, "..");
await declareEntries();
