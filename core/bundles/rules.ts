import { invalid, LoopsError, quote } from "../errors.ts";
import type { Context, Store } from "../ports.ts";
import type { Table } from "../records.ts";
import type { Stage, StagedRow } from "./queries_port.ts";
import type { BundledKind, RowOf } from "./sections.ts";

/** What the rules of an import can see. */
export interface Intake {
  context: Context;
  stage: Stage;
  /** The store as it will be: its workflows, templates and ledger include those that are staged. */
  future: Store;
  /** The rows come without their secrets. */
  redacted: boolean;
  now: number;
}

/** Refuses a row by throwing, or changes it to fit and says how through `note`. */
export type Admit<K extends BundledKind> = (
  row: RowOf<K>,
  note: (change: string) => void,
) => Promise<Admission | void> | Admission | void;

/** How an admitted row is staged. */
export type Admission = Partial<Omit<StagedRow, "row">> | "skip";

/** How one kind of row comes in. */
export interface Rules<K extends BundledKind> {
  nameOf?(row: RowOf<K>): string;
  /** Gives a row the form that it would be stored in, so that it can be compared with the stored one. */
  normalize?(row: RowOf<K>, stored: RowOf<K> | undefined, now: number): void;
  /** Only for definitions: the stored row once the incoming one has replaced it. History is never replaced. */
  replaced?(stored: RowOf<K>, incoming: RowOf<K>): RowOf<K>;
  /** Reads what these rows need, all at once. */
  prepare?(intake: Intake, rows: RowOf<K>[]): Promise<Admit<K>> | Admit<K>;
}

/** The error for a row that the store has something else in place of. */
export function conflict(message: string): LoopsError {
  return new LoopsError("IMPORT_CONFLICT", message);
}

/** Looks for parents, and gives a function that says where one is. It refuses one that is nowhere. */
export async function locate(
  { context, stage }: Intake,
  table: Table,
  ids: readonly string[],
): Promise<(id: string) => "staged" | "stored"> {
  const wanted = [...new Set(ids)];
  const stored = await context.store.bundles.existing(table, wanted);
  const staged = await stage.pages(table, wanted.filter((id) => !stored.has(id)));
  return (id) => {
    if (stored.has(id)) return "stored";
    if (staged.has(id)) return "staged";
    throw invalid(`Its ${table.slice(0, -1)} ${quote(id)} is neither in the store nor among the rows taken so far`);
  };
}

/** The name for a row whose own is taken. It follows from the id, so that a second import finds it again. */
export function suffixed(name: string, id: string): string {
  return `${name.slice(0, 190).toWellFormed()}-${id.slice(-6).replace(/[^\w-]/g, "_")}`;
}

/** Gives a function that finds each of these rows a name that no other row has. */
export async function namer(
  { stage }: Intake,
  table: "loops" | "workflows",
  rows: readonly { id: string; name: string }[],
): Promise<(id: string, name: string, note: (change: string) => void) => string> {
  const holders = await stage.holders(table, rows.flatMap(({ id, name }) => [name, suffixed(name, id)]));
  return (id, name, note) => {
    const free = [name, suffixed(name, id)].find((candidate) => (holders.get(candidate) ?? id) === id);
    if (!free) throw conflict(`Its name is taken by ${holders.get(name)}`);
    if (free !== name) note(`Renamed to ${quote(free)}, as its name is taken`);
    holders.set(free, id);
    return free;
  };
}
