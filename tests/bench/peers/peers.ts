import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Cluster } from "../../support/postgres.ts";
import { outputOf } from "../measure.ts";

const PACKAGES = ["graphile-worker@0.18.0", "pg-boss@12.40.0"];
const OLDEST_NODE = 23;
const DIR = fileURLToPath(new URL("../../../.cache/peers", import.meta.url));
const env = { ...Deno.env.toObject(), PATH: `${DIR}/node/bin:${Deno.env.get("PATH")}` };
const shell = (script: string, ...args: string[]) => outputOf(["/bin/sh", "-c", script, "sh", ...args], env);

/** The peers are no dependency of Loops, so they live in the cache, with a Node that is new enough for them. */
async function install(): Promise<void> {
  await Deno.mkdir(DIR, { recursive: true });
  if (parseInt(await shell("node -p process.versions.node")) < OLDEST_NODE) {
    await shell('micromamba create -y -q -p "$1" -c conda-forge "nodejs>=24"', `${DIR}/node`).catch((cause) => {
      throw new Error(`The peers need Node ${OLDEST_NODE} or later on PATH, or micromamba to install it`, { cause });
    });
  }
  if (!existsSync(`${DIR}/node_modules/pg-boss`)) await shell('npm install --prefix "$@"', DIR, ...PACKAGES);
  await Deno.copyFile(new URL("drain.mjs", import.meta.url), `${DIR}/drain.mjs`);
}

let installed: Promise<void> | undefined;

/** How long a peer takes over jobs that are already queued, in a new database of the same cluster. */
export async function peerMs(
  peer: "graphile-worker" | "pg-boss",
  cluster: Cluster,
  jobs: number,
  work: "shell" | "nothing",
): Promise<number> {
  await (installed ??= install());
  const { migratorDsn } = await cluster.createDatabase();
  return Number(await shell('node "$@"', `${DIR}/drain.mjs`, peer, migratorDsn, String(jobs), work));
}
