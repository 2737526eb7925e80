import { resolve } from "node:path";
import { openEmbedded } from "../embedded/open.ts";
import type { Backend } from "./calls.ts";

/** The half of the SDK that needs Deno. */
export async function openBackend(dataDir: string, env: Record<string, string>): Promise<Backend> {
  // Jobs run in other directories.
  const { app, close } = await openEmbedded({ dataDir: resolve(dataDir), env, warn: console.warn });
  return { call: (name, input, options) => app[name](input as never, options), close };
}
