import { withChecksums } from "../../store/ledger.ts";
import { LEDGER } from "../../store/postgres/ledger.ts";
import { POSTGRES_MIGRATIONS } from "../../store/postgres/migrations.ts";
import { type Removed, removed } from "./removed.ts";
import type { StorageMigration } from "./storage_contract.ts";

/** @deprecated Use `loops admin migrate --dry-run`. */
export const POSTGRES_STORAGE_MIGRATIONS: readonly StorageMigration[] = await withChecksums(POSTGRES_MIGRATIONS);
/** @deprecated Use `loops admin migrate --dry-run`. */
export const POSTGRES_MIGRATION_LEDGER_TABLE: string = LEDGER.replace("public.", "");

/** @deprecated */
export const checksumStorageSql: Removed = removed(
  "checksumStorageSql",
  "the checksums in POSTGRES_STORAGE_MIGRATIONS",
);
