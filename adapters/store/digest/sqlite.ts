import type { DatabaseSync } from "node:sqlite";
import {
  type AsText,
  type Digests,
  parentsFirst,
  type Progress,
  rowText,
  scan,
  TableHasher,
  type TableShape,
} from "./digest.ts";

/** The table in which a backup keeps its own digests. */
export const PROOF_TABLE = "backup_proof";

// The ledger and the proof describe the file, and are not its data.
const DATA_TABLES = `
  SELECT name FROM sqlite_schema
  WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT IN ('migration_ledger', '${PROOF_TABLE}')`;

const asText: AsText = (column, isBytes) => isBytes ? `iif(${column} IS NULL, NULL, lower(hex(${column})))` : column;

/** Every table of data that the file has, whatever its schema version. */
export function sqliteTables(database: DatabaseSync): TableShape[] {
  const describe = database.prepare("SELECT name, type, pk FROM pragma_table_info(?) ORDER BY pk, cid");
  return parentsFirst(
    (database.prepare(DATA_TABLES).all() as { name: string }[]).map(({ name }) => {
      const columns = describe.all(name) as { name: string; type: string; pk: number }[];
      return {
        name,
        columns: columns.map((column) => ({ name: column.name, isBytes: column.type === "BLOB" })),
        key: columns.filter(({ pk }) => pk > 0).map((column) => column.name),
      };
    }),
  );
}

/** Counts and hashes every table of data, in flat memory. Beside a writer, call it inside a transaction. */
export function digestSqlite(database: DatabaseSync, progress?: Progress): Digests {
  return Object.fromEntries(
    sqliteTables(database).map((table) => {
      const hasher = new TableHasher(table, progress);
      // Read as bytes, because a text would be cut at its first NUL.
      const rows = database.prepare(scan(table, `CAST(${rowText(table, asText)} AS BLOB) AS text`));
      for (const { text } of rows.iterate()) hasher.add(text as Uint8Array);
      return [table.name, hasher.end()];
    }),
  );
}
