import type { Methods } from "../../sdk/sdk.ts";

/** @deprecated Use `Methods` from `@hasna/loops/sdk`: a store is reached only through the application. */
export type LoopStorageContract = Methods;
/** @deprecated Use `loops admin migrate`. */
export type SchemaMigrationStorage = never;
/** @deprecated Use `loops admin migrate --json`. */
export type StorageMigrationResult = never;
/** @deprecated Use `loops admin migrate --dry-run`. */
export type StorageMigration = Readonly<Record<"id" | "sql" | "checksum", string>>;
