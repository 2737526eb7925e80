import type { Backend } from "../calls.ts";

/**
 * Stands in for the embedded half while declarations are emitted, through the import map beside this file.
 * `deno bundle --declaration` fails on a graph that imports text, as the migrations do.
 */
export declare function openBackend(dataDir: string, env: Record<string, string>): Promise<Backend>;
