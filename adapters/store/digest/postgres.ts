import { type Connection, databaseError, ROLES, rowsOf } from "../postgres/pool.ts";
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

/** Rows of bytes are large, so fewer of them come at once. */
const FETCHED = { text: 2000, bytes: 50 };

// The tables that SQLite has too are those whose tenant has a default.
const SHAPES = `
  SELECT relname AS name,
    (SELECT json_agg(json_build_object('name', attname, 'isBytes', atttypid = 'bytea'::regtype) ORDER BY attnum)
     FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND NOT ($1 AND attname = 'tenant_id')
    ) AS columns,
    (SELECT coalesce(json_agg(attname ORDER BY array_position(indkey, attnum)), '[]')
     FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY (indkey)
     WHERE indrelid = c.oid AND indisprimary AND NOT ($1 AND attname = 'tenant_id')
    ) AS key
  FROM pg_class c WHERE relkind = 'r' AND relowner = '${ROLES.owner}'::regrole
    AND (NOT $1 OR EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attname = 'tenant_id' AND atthasdef))`;

const IS_NEW = "xmin = pg_current_xact_id()::xid";
const FIXED_SPELLING = "SELECT set_config('TimeZone', 'UTC', true), set_config('DateStyle', 'ISO', true)";

const asText: AsText = (column, isBytes) => isBytes ? `encode(${column}, 'hex')` : `${column}::text`;

/** Every table; or with `ofTenant`, those that SQLite has too, without their tenant column. */
async function postgresTables(connection: Connection, { ofTenant = false } = {}): Promise<TableShape[]> {
  return parentsFirst(await rowsOf<TableShape>(connection, [SHAPES, [ofTenant]]));
}

/** Which rows to hash. */
export interface DigestOptions {
  tenantId?: string;
  /** The tables in which only the rows that this transaction wrote count. */
  onlyNewRowsOf?: readonly string[];
  progress?: Progress;
}

/**
 * Counts and hashes every table, in flat memory. With `tenantId`, only that tenant's data, which gives the digests
 * of a SQLite store with the same rows. Call it in a transaction, as the owner role.
 */
export async function digestPostgres(
  connection: Connection,
  { tenantId, onlyNewRowsOf = [], progress }: DigestOptions = {},
): Promise<Digests> {
  const [where, params] = tenantId === undefined ? ["true", []] : ["tenant_id = $1", [tenantId]];
  const digests: Digests = {};
  await rowsOf(connection, [FIXED_SPELLING]);
  for (const table of await postgresTables(connection, { ofTenant: tenantId !== undefined })) {
    const hasher = new TableHasher(table, progress);
    const query = connection.unsafe<{ text: string }[]>(
      scan(
        table,
        `${rowText(table, asText)} AS text`,
        onlyNewRowsOf.includes(table.name) ? `${where} AND ${IS_NEW}` : where,
      ),
      params,
    );
    try {
      for await (const rows of query.cursor(FETCHED[table.columns.some(({ isBytes }) => isBytes) ? "bytes" : "text"])) {
        for (const { text } of rows) hasher.add(text);
      }
    } catch (error) {
      throw databaseError(error);
    }
    digests[table.name] = hasher.end();
  }
  return digests;
}
