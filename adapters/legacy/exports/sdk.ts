import { LoopsClient as Current } from "../../sdk/sdk.ts";
import { type LegacyClient, loops } from "./client.ts";
import { type Removed, removed } from "./removed.ts";

export * from "../../sdk/sdk.ts";
export { type LegacyClient, loops };

/** Every capability as a method, the same on both authorities. */
export type LoopsClient = Current;

/** Use `LoopsClient.embedded()` or `LoopsClient.remote()`. `new LoopsClient()` is deprecated, and calls `loops()`. */
export const LoopsClient: typeof Current & (new (...options: Parameters<typeof loops>) => LegacyClient) = Object.assign(
  function (...options: Parameters<typeof loops>) {
    return loops(...options);
  } as never as new () => LegacyClient,
  Current,
);

/** @deprecated */
export const openAutomationsRuntimeBinding: Removed = removed("openAutomationsRuntimeBinding", '"loops routes create"');
/** @deprecated */
export const exportLoopsMigrationBundle: Removed = removed("exportLoopsMigrationBundle", '"loops export"');
/** @deprecated */
export const LOOPS_MIGRATION_SCHEMA: Removed = removed("LOOPS_MIGRATION_SCHEMA", '"loops export"');
/** @deprecated */
export const migrationHash: Removed = removed("migrationHash", '"loops import"');
/** @deprecated */
export const validateLoopsMigrationBundle: Removed = removed("validateLoopsMigrationBundle", '"loops import"');
