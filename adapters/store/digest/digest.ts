import { createHash } from "node:crypto";
import { TABLES } from "../tables.ts";

/** What two copies of a table agree on if they hold the same rows, in whichever store. */
export interface TableDigest {
  rows: number;
  hash: string;
}

/** By table name: the tables of records first, parents before children, then the others by name. */
export type Digests = Record<string, TableDigest>;

/** Hears, now and then, how far a long operation has come. */
export type Progress = (step: string) => void;

/** A table as its store's catalog describes it. */
export interface TableShape {
  name: string;
  columns: { name: string; isBytes: boolean }[];
  /** The columns of the primary key, in order. */
  key: string[];
}

/** How one store spells a column as text. Bytes are in lower-case hex. */
export type AsText = (column: string, isBytes: boolean) => string;

const ROWS_PER_REPORT = 2000;

/** A name, quoted for SQL. */
export const identifier = (name: string) => `"${name.replaceAll('"', '""')}"`;
const byName = (a: { name: string }, b: { name: string }) => a.name < b.name ? -1 : 1;

/** Puts the catalog's tables in the order of `Digests`, in which their rows can also be inserted. */
export function parentsFirst(tables: TableShape[]): TableShape[] {
  const records = Object.values(TABLES).map(({ name }) => name);
  const place = ({ name }: TableShape) => records.includes(name) ? records.indexOf(name) : records.length;
  return tables.toSorted((a, b) => place(a) - place(b) || byName(a, b));
}

/** The SQL for a whole row as one text. Each value follows its length, so that no two rows read alike. */
export function rowText({ columns }: TableShape, asText: AsText): string {
  return columns.toSorted(byName).map(({ name, isBytes }) => {
    const text = asText(identifier(name), isBytes);
    return `coalesce(octet_length(${text}) || ':' || ${text}, '-')`;
  }).join(" || ");
}

/** The query for `expression` of each row, in an order that both stores share. */
export function scan({ name, columns, key }: TableShape, expression: string, where = "true"): string {
  const order = (key.length > 0 ? key : columns.map((column) => column.name)).map(identifier);
  return `SELECT ${expression} FROM ${identifier(name)} WHERE ${where} ORDER BY ${order}`;
}

/** Counts and hashes one table's rows as they pass, keeping none. */
export class TableHasher {
  readonly #hash = createHash("sha256");
  readonly #table: string;
  readonly #progress?: Progress;
  #rows = 0;

  constructor({ name, columns }: TableShape, progress?: Progress) {
    this.#table = name;
    this.#progress = progress;
    this.#hash.update(`${columns.toSorted(byName).map((column) => column.name)}\n`);
  }

  /** Takes the results of `rowText` for that many rows, joined, as a string or in UTF-8. */
  add(texts: string | Uint8Array, rows = 1): void {
    this.#hash.update(texts);
    if ((this.#rows += rows) % ROWS_PER_REPORT < rows) this.#progress?.(`Hashed ${this.#rows} rows of ${this.#table}`);
  }

  end(): TableDigest {
    return { rows: this.#rows, hash: `sha256:${this.#hash.digest("hex")}` };
  }
}

/** The tables that only one side has, or whose rows differ. */
export function differingTables(a: Digests, b: Digests): string[] {
  return Object.keys({ ...a, ...b }).filter((name) =>
    a[name]?.hash !== b[name]?.hash || a[name]?.rows !== b[name]?.rows
  );
}
