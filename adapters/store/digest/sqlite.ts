import type { DatabaseSync } from "node:sqlite";
import {
  type AsText,
  type Digests,
  identifier,
  parentsFirst,
  type Progress,
  rowText,
  TableHasher,
  type TableShape,
} from "./digest.ts";

/** The table in which a backup keeps its own digests. */
export const PROOF_TABLE = "backup_proof";

const BATCH_ROWS = 1000;
const BATCH_BYTES = 256 * 1024;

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

/** A table's rows in order, many in one buffer: a buffer for each would cost more time and memory than hashing it. */
function* batchesOf(database: DatabaseSync, table: TableShape): Generator<[texts: Uint8Array, rows: number]> {
  const [name, key] = [identifier(table.name), table.key.map(identifier).join() || "rowid"];
  const size = table.columns.filter((column) => column.isBytes || column.name === "body")
    .map((column) => `coalesce(octet_length(${identifier(column.name)}), 0)`).join(" + ") || "0";
  const statements = (where: string) => {
    const page = (expression: string) => `SELECT ${expression} FROM ${name} WHERE ${where} ORDER BY ${key} LIMIT ?2`;
    const measure = `SELECT count(*) AS rows, total(size) AS bytes, json_group_array(place) ->> '$[#-1]' AS last
      FROM (${page(`rowid AS place, ${size} AS size`)})`;
    // Read as bytes, because a text would be cut at its first NUL.
    const read = `SELECT CAST(group_concat(text, '') AS BLOB) AS texts
      FROM (${page(`${rowText(table, asText)} AS text`)})`;
    return { measure: database.prepare(measure), read: database.prepare(read) };
  };
  const [first, later] = [
    statements("?1 IS NULL"),
    statements(`(${key}) > (SELECT ${key} FROM ${name} WHERE rowid = ?1)`),
  ];
  for (let after: number | null = null, limit = BATCH_ROWS;;) {
    const { measure, read } = after === null ? first : later;
    const { rows, bytes, last } = measure.get(after, limit) as { rows: number; bytes: number; last: number };
    if (rows === 0) return;
    limit = fittingRows(rows, bytes, { rows: BATCH_ROWS, bytes: BATCH_BYTES });
    if (bytes > BATCH_BYTES && rows > 1) continue;
    const texts = read.get(after, rows)!.texts as Uint8Array<ArrayBuffer>;
    yield [texts, rows];
    // Freed now, as the collector lets a hundred megabytes of these pile up.
    texts.buffer.transfer(0);
    after = last;
  }
}

/** How many rows a batch should have, if they are like the last `rows`, which took `bytes`. */
export function fittingRows(rows: number, bytes: number, most: { rows: number; bytes: number }): number {
  return Math.max(1, Math.min(most.rows, Math.floor(0.9 * rows * most.bytes / (bytes + 1))));
}

/** Counts and hashes every table of data, in flat memory. Beside a writer, call it inside a transaction. */
export function digestSqlite(database: DatabaseSync, progress?: Progress): Digests {
  return Object.fromEntries(
    sqliteTables(database).map((table) => {
      const hasher = new TableHasher(table, progress);
      for (const [texts, rows] of batchesOf(database, table)) hasher.add(texts, rows);
      return [table.name, hasher.end()];
    }),
  );
}
