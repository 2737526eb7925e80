import type { DatabaseSync } from "node:sqlite";
import { setImmediate } from "node:timers/promises";
import type { Progress, TableShape } from "../store/digest/digest.ts";
import { fittingRows, sqliteTables } from "../store/digest/sqlite.ts";
import { type Connection, rowsOf, type Step } from "../store/postgres/pool.ts";
import { ANALYZE_GROWN } from "../store/postgres/statistics.ts";

const BATCH_ROWS = 4000;
const BATCH_BYTES = 1024 * 1024;

/** How a batch of one column travels: packed into one text by SQLite, and unpacked by PostgreSQL. */
interface Packing {
  pack: string;
  unpack: string;
  value: string;
}

interface Column {
  name: string;
  type: string;
}

const isLarge = ({ name, type }: Column): boolean => name === "body" || type === "BLOB";

function packingOf({ name, type }: Column, index: number): Packing {
  const text = `$${index + 2}::text`;
  if (isLarge({ name, type })) {
    // Neither JSON nor hex has a bare control character, so these need no escaping.
    const [spelled, value] = type === "BLOB" ? [`'\\x' || hex(${name})`, `${name}::bytea`] : [name, name];
    const pack = `group_concat(iif(${name} IS NULL, char(30), ${spelled}), char(31))`;
    return { pack, unpack: `string_to_table(${text}, chr(31), chr(30))`, value };
  }
  const value = type === "INTEGER" ? `${name}::bigint` : name;
  return { pack: `json_group_array(${name})`, unpack: `json_array_elements_text(${text}::json)`, value };
}

/** The statements that insert a table. The order of row ids has each step after the run that it is a part of. */
function* batchesOf(database: DatabaseSync, { name }: TableShape, tenantId: string): Generator<[Step, number]> {
  const columns = database.prepare("SELECT name, type FROM pragma_table_info(?)").all(name) as unknown as Column[];
  const names = columns.map((column) => column.name);
  const packings = columns.map(packingOf);
  const insert = `INSERT INTO ${name} (tenant_id, ${names}) SELECT $1::text, ${packings.map(({ value }) => value)}
    FROM ROWS FROM (${packings.map(({ unpack }) => unpack)}) AS given (${names})`;
  const size = columns.filter(isLarge).map((column) => `coalesce(octet_length(${column.name}), 0)`).join(" + ");
  const measure = database.prepare(`SELECT count(*) AS rows, max(place) AS last, sum(size) AS bytes FROM (
    SELECT rowid AS place, ${size || 0} AS size FROM ${name} WHERE rowid > ? ORDER BY rowid LIMIT ?)`);
  const packed = packings.map(({ pack }, index) => `${pack} AS c${index}`);
  const read = database.prepare(`SELECT ${packed} FROM ${name} WHERE rowid > ? AND rowid <= ?`);
  for (let after = 0, limit = BATCH_ROWS;;) {
    const { rows, last, bytes } = measure.get(after, limit) as { rows: number; last: number; bytes: number };
    if (rows === 0) return;
    limit = fittingRows(rows, bytes, { rows: BATCH_ROWS, bytes: BATCH_BYTES });
    if (bytes > BATCH_BYTES && rows > 1) continue;
    yield [[insert, [tenantId, ...Object.values(read.get(after, last)!)]], rows];
    after = last;
  }
}

/** Copies every row into a tenant, byte for byte and in flat memory. Row-level security rules out `COPY`. */
export async function copyRows(
  database: DatabaseSync,
  connection: Connection,
  { tenantId, progress }: { tenantId: string; progress?: Progress },
): Promise<void> {
  // Or each check of a foreign key may be planned afresh.
  let inserting: Promise<unknown> = rowsOf(connection, ["SET LOCAL plan_cache_mode = force_generic_plan"]);
  for (const table of sqliteTables(database)) {
    let copied = 0;
    // Each batch is read while the server inserts the one before it.
    for (const [insert, rows] of batchesOf(database, table, tenantId)) {
      await inserting;
      // A plan that was made for an empty table would read all of it for each foreign key that it checks.
      inserting = rowsOf(connection, insert, ANALYZE_GROWN);
      inserting.catch(() => {});
      progress?.(`Copied ${copied += rows} rows of ${table.name}`);
      await setImmediate();
    }
  }
  await inserting;
  await rowsOf(connection, ["SET LOCAL plan_cache_mode = DEFAULT"]);
}
