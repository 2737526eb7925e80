import { BundleFile } from "../../adapters/bundles/file.ts";
import { importSource } from "../../adapters/bundles/send.ts";
import { bundleSource } from "../../adapters/bundles/source.ts";
import { writeBundle } from "../../adapters/bundles/write.ts";
import { SECTIONS } from "../../core/bundles/sections.ts";

const COURSE = { progress() {}, signal: new AbortController().signal };
const APPLY = { apply: true, replace: false, activate: false, partial: false, runs: true, ...COURSE };
export const shell = (command: string, more = {}) => ({ type: "command", shell: true, command, ...more });

/** Exports through a real file, checks its hash, and returns its content. */
export async function exported(app, includes = {}) {
  const path = await Deno.makeTempFile();
  try {
    const about = { packageVersion: "0", source: { backend: "test" } };
    await writeBundle(app, path, { ...about, includes: { secrets: true, runs: true, ...includes }, ...COURSE });
    using file = Deno.openSync(path);
    bundleSource(new BundleFile(file), COURSE.progress);
    return JSON.parse(await Deno.readTextFile(path));
  } finally {
    await Deno.remove(path);
  }
}

/** Imports a bundle's rows, which a test may have changed. */
export function imported(app, { data, includes }, options = {}) {
  const entries = () =>
    SECTIONS.flatMap((section) => (data[section] ?? []).map((row) => [section, structuredClone(row)]));
  const source = { schema: "test", redacted: includes?.secrets === false, warnings: [], blockers: [], entries };
  return importSource(app, source, { ...APPLY, ...options });
}
