import type { DatabaseSync } from "node:sqlite";
import { messageOf } from "../../../core/errors.ts";
import { TABLES } from "../tables.ts";

const firstColumn = (database: DatabaseSync, sql: string) =>
  database.prepare(sql).all().map((row) => String(Object.values(row)[0]));

/** Damaged pages and indexes, in words. Reads the whole file. */
export function pageProblems(database: DatabaseSync): string[] {
  try {
    return firstColumn(database, "PRAGMA integrity_check(20)").filter((line) => line !== "ok")
      .flatMap((text) => text.split("\n")).filter((line) => !line.startsWith("***"));
  } catch (error) {
    // Some damage stops the check itself.
    if (/malformed/.test(messageOf(error))) return [messageOf(error)];
    throw error;
  }
}

/** The same, or if there are none, the records that cannot be read. */
export function integrityProblems(database: DatabaseSync): string[] {
  const pages = pageProblems(database);
  if (pages.length > 0) return pages;
  return Object.values(TABLES).flatMap(({ name }) =>
    firstColumn(
      database,
      `SELECT id FROM ${name} WHERE iif(json_valid(body), body ->> 'id' IS NOT id OR body ->> 'version' IS NOT version, 1) LIMIT 20`,
    )
      .map((id) => `Row ${id} of table ${name} is damaged`)
  );
}
