import type { Stage, StagedRow } from "../../../core/bundles/queries_port.ts";
import { idOf, type Kind, type OutputRow } from "../../../core/bundles/sections.ts";
import { LoopsError } from "../../../core/errors.ts";
import { decodeChunk } from "../../../core/output/wire.ts";
import type { Records, Table, Versioned } from "../../../core/records.ts";
import type { Run } from "../../../core/runs/run.ts";
import type { Column, SqlDriver, SqlValue, Statement } from "../driver.ts";
import { commitDecisions, OUTPUT_COLUMNS } from "../plan.ts";
import { type TableMapping, TABLES } from "../tables.ts";

/** Bounds one statement, which a server's database would otherwise give up on. */
const ROWS_AT_ONCE = 10_000;
const KINDS = [...Object.keys(TABLES), "output"] as Kind[];
const OF_KIND = "FROM staged_rows WHERE import_id = ?1 AND kind = ?2";

const COLUMNS: Column[] = [
  ...["import_id", "kind", "id", "fate", "name"].map((name) => ({ name, type: "text" } as const)),
  ...["page", "depth", "slot_at"].map((name) => ({ name, type: "integer" } as const)),
  ...["loop_id", "keys", "body"].map((name) => ({ name, type: "text" } as const)),
  { name: "bytes", type: "bytes" },
];

/** The slot that a run takes, if it takes one. */
export const slotOf = TABLES.runs.keys.find(({ name }) => name === "slot_at")!.of as (run: Run) => number | null;

/** The values of the columns from `depth` on. */
function contentOf(kind: Kind, { row }: StagedRow): SqlValue[] {
  if (kind === "output") {
    const { offset, stream, bytes } = decodeChunk(row as OutputRow);
    const keys = [(row as OutputRow).runId, offset, offset + bytes.length, stream];
    return [0, null, null, JSON.stringify(keys), null, bytes];
  }
  const keys = (TABLES[kind] as TableMapping<Versioned>).keys.map((key) => key.of(row as Versioned) ?? null);
  const run = row as Run;
  const place = kind === "runs" ? [run.parents?.length ?? 0, slotOf(run), run.loopId] : [0, null, null];
  return [...place, JSON.stringify(keys), JSON.stringify(row), null];
}

/** The statement that moves staged rows into their table, less its conditions. */
function copySql(driver: SqlDriver, kind: Kind): string {
  const keys = kind === "output" ? OUTPUT_COLUMNS.slice(0, -1) : TABLES[kind].keys;
  const values = keys.map(({ type }, index) =>
    type === "integer" ? `CAST(${driver.element("keys", index)} AS bigint)` : driver.element("keys", index)
  );
  const names = keys.map(({ name }) => name);
  return kind === "output"
    ? `INSERT INTO output_chunks (${[...names, "bytes"]}) SELECT ${[...values, "bytes"]}`
    : `INSERT INTO ${TABLES[kind].name} (${["id", "version", "body", ...names]}) SELECT ${["id, 1, body", ...values]}`;
}

/** The staged rows of a kind in stretches, each as its parameters: import, kind, and the ids after and up to which. */
async function stretches(driver: SqlDriver, importId: string, kind: Kind): Promise<SqlValue[][]> {
  const found: SqlValue[][] = [];
  for (let after = "";;) {
    const [end] = await driver.query<{ id: string | null }>(
      `SELECT max(id) AS id FROM (SELECT id ${OF_KIND} AND id > ?3 ORDER BY id LIMIT ${ROWS_AT_ONCE}) AS stretch`,
      [importId, kind, after],
    );
    if (!end!.id) return found;
    found.push([importId, kind, after, after = end!.id]);
  }
}

async function copies(driver: SqlDriver, importId: string): Promise<Statement[]> {
  const statements: Statement[] = [];
  for (const kind of KINDS) {
    const sql = `${copySql(driver, kind)} ${OF_KIND} AND id > ?3 AND id <= ?4 AND depth = ?5 AND fate <> 'replace'`;
    const atDepth: Statement[][] = [];
    for (const stretch of await stretches(driver, importId, kind)) {
      const depths = await driver.query<{ depth: number }>(
        `SELECT DISTINCT depth ${OF_KIND} AND id > ?3 AND id <= ?4`,
        stretch,
      );
      for (const { depth } of depths) (atDepth[depth] ??= []).push({ sql, params: [...stretch, depth] });
    }
    statements.push(...atDepth.flat());
  }
  return statements;
}

async function heads(driver: SqlDriver, importId: string): ReturnType<Stage["heads"]> {
  const rows = await driver.query<{ body: string; slot: number | null }>(
    `SELECT (SELECT body ${OF_KIND} AND id = newest) AS body, slot
     FROM (SELECT max(id) AS newest, max(slot_at) AS slot ${OF_KIND} AND depth = 0 GROUP BY loop_id) AS heads`,
    [importId, "runs"],
  );
  return rows.map(({ body, slot }) => ({ run: JSON.parse(body), lastSlotAt: slot ?? undefined }));
}

/** The SQL behind one import's `Stage`. */
export function stageOf(driver: SqlDriver, importId: string): Stage {
  const among = `${OF_KIND} AND ${driver.among("id", "?3")}`;
  const select = <Row>(columns: string, kind: Kind, ids: readonly string[]): Promise<Row[]> =>
    ids.length === 0
      ? Promise.resolve([])
      : driver.query<Row>(`SELECT ${columns} ${among}`, [importId, kind, JSON.stringify(ids)]);
  return {
    async put(kind, page, staged, { idsOnly }) {
      if (staged.length === 0) return;
      const rows = staged.map((one) => [
        ...[importId, kind, idOf(one.row), one.fate, one.name ?? null, page],
        ...idsOnly ? [0, null, null, null, null, null] : contentOf(kind, one),
      ]);
      const earlier = { sql: `DELETE ${among}`, params: [importId, kind, JSON.stringify(rows.map((row) => row[2]))] };
      const writes = [earlier, { verb: "insert", table: "staged_rows", columns: COLUMNS, rows } as const];
      if (!await driver.transact([], () => ({ writes, topics: new Set() }))) {
        throw new LoopsError("IMPORT_CONFLICT", "Cannot take the page: another call is sending the same rows");
      }
    },
    pages: async (kind, ids) =>
      new Map((await select<{ id: string; page: number }>("id, page", kind, ids)).map(({ id, page }) => [id, page])),
    get: async <T extends Table>(table: T, ids: readonly string[]) =>
      (await select<{ body: string }>("body", table, ids)).map(({ body }) => JSON.parse(body) as Records[T]),
    async toReview(table) {
      const sql = `SELECT fate, body ${OF_KIND} AND fate <> 'copy' ORDER BY id`;
      const rows = await driver.query<{ fate: StagedRow["fate"]; body: string }>(sql, [importId, table]);
      return rows.map(({ fate, body }) => ({ fate, row: JSON.parse(body) }));
    },
    async holders(table, names) {
      const named = driver.among("name", "?3");
      const rows = await driver.query<{ id: string; name: string }>(
        `SELECT id, name ${OF_KIND} AND ${named}
         UNION ALL SELECT id, name FROM ${TABLES[table].name} WHERE ${named} AND name_scope = ''`,
        [importId, table, JSON.stringify(names)],
      );
      return new Map(rows.map(({ id, name }) => [name, id]));
    },
    heads: () => heads(driver, importId),
    async count() {
      const sql = "SELECT count(*) AS total FROM staged_rows WHERE import_id = ?1";
      return (await driver.query<{ total: number }>(sql, [importId]))[0]!.total;
    },
    commit: async (changes, adds) =>
      (await commitDecisions(driver, [changes], { statements: await copies(driver, importId), adds }))[0]!,
    async discard() {
      for (const kind of KINDS) {
        for (const stretch of await stretches(driver, importId, kind)) {
          await driver.query(`DELETE ${OF_KIND} AND id > ?3 AND id <= ?4`, stretch);
        }
      }
    },
  };
}
