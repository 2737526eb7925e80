import * as sdk from "../adapters/sdk/sdk.ts";
import { runDeno } from "./sources.ts";

async function rewrite(path: string, change: (text: string) => string): Promise<void> {
  await Deno.writeTextFile(path, change(await Deno.readTextFile(path)));
}

/** Writes `sdk.js` and `sdk.d.ts`. The embedded half is the build's `sdk_embedded.js`, which must lie beside them. */
export async function bundleSdk(outDir: string): Promise<void> {
  const declarations = ["--declaration", "--import-map=adapters/sdk/declarations/import_map.json", "--no-lock"];
  const output = ["--external=*/sdk_embedded.bundle.ts", `--outdir=${outDir}`];
  if (!await runDeno(["bundle", "-q", ...declarations, ...output, "adapters/sdk/sdk.ts"])) {
    throw new Error("Cannot bundle the SDK");
  }
  await rewrite(`${outDir}/sdk.js`, (code) => code.replace("./sdk_embedded.bundle.ts", "./sdk_embedded.js"));
  // Deno joins the declarations of the modules as they are, with their imports of each other and all their exports.
  await rewrite(`${outDir}/sdk.d.ts`, (types) =>
    types.replace(/^import .* from "\..*\n/gm, "")
      .replace(/^export (declare \w+ (\w+))/gm, (exported, declared, name) => name in sdk ? exported : declared));
}
