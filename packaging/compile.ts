import { parseArgs } from "node:util";
import { RUNTIME_FLAGS } from "../cli/self.ts";
import { bundleNames, DIST } from "./bundle.ts";
import { writeOfflineFile } from "./offline.ts";
import { runDeno } from "./sources.ts";
import { TARGETS } from "./targets.ts";

function fail(message: string, status: number): never {
  console.error(`error: ${message}`);
  Deno.exit(status);
}

async function compile(target: string, path: string): Promise<void> {
  const [main, ...lazy] = bundleNames().map((name) => `${DIST}/${name}`);
  const flags = [...RUNTIME_FLAGS, "--no-check", "--no-npm", ...lazy.map((file) => `--include=${file}`)];
  if (await runDeno(["compile", "-q", ...flags, `--target=${target}`, `--output=${path}`, main!])) return;
  fail(`Cannot compile for ${target}; where Deno cannot download its base binary, use --offline`, 1);
}

const { values: { target, offline, out } } = parseArgs({
  args: Deno.args,
  options: {
    target: { type: "string" },
    offline: { type: "boolean" },
    out: { type: "string", default: `${DIST}/release` },
  },
});
if (target !== undefined && !Object.hasOwn(TARGETS, target)) {
  fail(`Cannot compile for "${target}": choose from ${Object.keys(TARGETS).join(", ")}`, 64);
}
if (offline && (target ?? Deno.build.target) !== Deno.build.target) {
  fail(`Cannot build the offline file for ${target}: it holds this machine's Deno, for ${Deno.build.target}`, 64);
}
await Deno.mkdir(out, { recursive: true });
for (const name of offline ? ["offline"] : target ? [target] : Object.keys(TARGETS)) {
  const path = `${out}/loops-${name}`;
  await (offline ? writeOfflineFile(path) : compile(name, path));
  console.log(path);
}
