import { DatabaseSync } from "node:sqlite";
import { LoopsError, quote } from "../../core/errors.ts";
import type { Table } from "../../core/records.ts";
import { Blockers } from "../../core/transfer/blockers.ts";
import { DISPOSITIONS } from "../../core/transfer/dispositions.ts";
import { Survey } from "../../core/transfer/survey.ts";
import { listKeptWorktrees } from "../agents/worktree.ts";
import { exists } from "../backup/files.ts";
import type { Progress } from "../store/digest/digest.ts";
import { sqliteTables } from "../store/digest/sqlite.ts";
import type { SqlDriver } from "../store/driver.ts";
import { type LedgerEntry, ledgerMismatch } from "../store/ledger.ts";
import { type BodyRow, Reader } from "../store/reader.ts";
import { sqliteDriver, storeError } from "../store/sqlite/driver.ts";
import { appliedIn, pendingIn } from "../store/sqlite/migrate.ts";
import { storePath } from "../store/sqlite/open.ts";
import { WakeFile } from "../store/sqlite/wake_file.ts";
import { type TableMapping, TABLES } from "../store/tables.ts";
import { type ProvedFile, proveFiles } from "./files.ts";
import { type Disposal, expiredLeases } from "./leases.ts";
import { type Provenance, readProvenance, type ReferenceReport, reportReferences, sqliteField } from "./references.ts";

const ROWS_PER_REPORT = 10_000;

/** The SQLite store that is moved. */
export interface Source extends Disposable {
  dataDir: string;
  database: DatabaseSync;
  driver: SqlDriver;
}

/** What a source that may be moved holds beside its rows. */
export interface Inspection {
  migrations: LedgerEntry[];
  references: ReferenceReport[];
  provenance: Provenance;
  files: ProvedFile[];
  disposals: Disposal[];
}

/** Refuses a directory that has no store. */
export function requireStore(dataDir: string): void {
  const isDirectory = exists(dataDir) && Deno.statSync(dataDir).isDirectory;
  if (isDirectory && exists(storePath(dataDir))) return;
  const advice = isDirectory && exists(`${dataDir}/loops.db`)
    ? 'its loops.db is from 0.4, so run "loops import" on that first'
    : "name the data directory that holds loops.sqlite";
  throw new LoopsError("STORE_NOT_FOUND", `Cannot transfer from ${quote(dataDir)}: it has no store; ${advice}`);
}

/** Opens a store that this process owns, past any fence. Unless `writable`, its files stay as they are. */
export function openSource(dataDir: string, { writable = false } = {}): Source {
  const path = storePath(dataDir);
  // A connection that may write folds a crash's log in. One that may not leaves an empty log behind.
  const database = new DatabaseSync(path, { readOnly: !writable && exists(`${path}-wal`) });
  const wake = new WakeFile(`${dataDir}/wake`, () => {});
  const close = () => {
    wake.close();
    database.close();
  };
  try {
    database.exec(writable ? "PRAGMA synchronous = FULL" : "PRAGMA query_only = ON");
  } catch (error) {
    close();
    throw storeError(path, error);
  }
  return { dataDir, database, driver: sqliteDriver(database, path, wake), [Symbol.dispose]: close };
}

/** SQLite can store what PostgreSQL cannot: a NUL in a text. A record's JSON has it only as an escape. */
function hasNulKey(table: Table, record: unknown): boolean {
  return (TABLES[table] as TableMapping<unknown>).keys.some((key) => String(key.of(record)).includes("\0"));
}

function surveyRecords({ database, driver }: Source, survey: Survey, blockers: Blockers, progress?: Progress): void {
  const reader = new Reader(driver, () => {});
  for (const table of Object.keys(TABLES) as Table[]) {
    const { name } = TABLES[table];
    let rows = 0;
    for (const row of database.prepare(`SELECT id, version, body FROM ${name}`).iterate() as Iterable<unknown>) {
      const { id, body } = row as BodyRow;
      const record = reader.parse(table, row as BodyRow);
      if (!record) blockers.add("skipped row", `${quote(id)} of ${name} is damaged`);
      else if (body.includes("\\u0000") && hasNulKey(table, record)) {
        blockers.add("skipped row", `${quote(id)} of ${name} has a NUL character in a key`);
      } else survey.see(table, record);
      if (++rows % ROWS_PER_REPORT === 0) progress?.(`Checked ${rows} rows of ${name}`);
    }
  }
}

async function inspect(source: Source, known: readonly LedgerEntry[], progress?: Progress): Promise<Inspection> {
  const { dataDir, database, driver } = source;
  const [pending] = pendingIn(database, known);
  if (pending) throw ledgerMismatch(`its migration ${quote(pending.id)} is pending; "loops list" there applies it`);
  const blockers = new Blockers();
  for (const { name } of sqliteTables(database)) {
    if (!DISPOSITIONS.some(([table]) => table === name)) blockers.add("table without a disposition", quote(name));
  }
  const survey = new Survey(blockers);
  surveyRecords(source, survey, blockers, progress);
  for (const { path } of await listKeptWorktrees(dataDir)) {
    survey.refer("worktree", path, { usedBy: "the data directory", required: false });
  }
  progress?.("Following the references of the source");
  const references = await reportReferences({ driver, field: sqliteField });
  for (const { from, to, orphans, example } of references) {
    if (orphans > 0) blockers.add("orphan", `${from} names ${quote(example!)}, which ${to} lacks`, orphans);
  }
  const files = await proveFiles(survey.files, blockers, progress);
  blockers.refuse();
  const provenance = await readProvenance({ driver, field: sqliteField });
  return { migrations: appliedIn(database), references, provenance, files, disposals: expiredLeases(dataDir) };
}

/** Reads the whole source, changing nothing, and refuses one that cannot be moved without loss. */
export function inspectSource(source: Source, known: readonly LedgerEntry[], progress?: Progress): Promise<Inspection> {
  return inspect(source, known, progress).catch((error) => {
    throw storeError(storePath(source.dataDir), error);
  });
}
