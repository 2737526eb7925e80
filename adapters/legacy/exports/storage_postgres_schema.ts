import { createHash } from "node:crypto";
import { LEDGER } from "../../store/postgres/ledger.ts";
import { POSTGRES_MIGRATIONS } from "../../store/postgres/migrations.ts";
import type { StorageMigration } from "./storage_contract.ts";

/** @deprecated Use `loops admin migrate --dry-run`. It is the ledger's checksum, but synchronous and fit for Node 20. */
export function checksumStorageSql(sql: string): string {
  return `sha256:${createHash("sha256").update(sql.replaceAll("\r\n", "\n").trim()).digest("hex")}`;
}

/** @deprecated Use `loops admin migrate --dry-run`. */
export const POSTGRES_STORAGE_MIGRATIONS: readonly StorageMigration[] = POSTGRES_MIGRATIONS
  .map(({ id, sql }) => ({ id, sql, checksum: checksumStorageSql(sql) }));

/** @deprecated Use `loops admin migrate --dry-run`. */
export const POSTGRES_MIGRATION_LEDGER_TABLE: string = LEDGER.replace("public.", "");
