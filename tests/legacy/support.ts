import { cpSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { fileURLToPath } from "node:url";

/** A data directory and two bundles that Loops 0.4.29 wrote, and what its `list --all` printed. */
export const FIXTURES = fileURLToPath(new URL("../fixtures/loops-0.4", import.meta.url));

/** A copy of that data directory, to change. */
export class OldDatabase {
  readonly path: string;
  readonly sql: DatabaseSync;
  #ids = 0;

  constructor(directory: string) {
    cpSync(FIXTURES, directory, { recursive: true });
    this.sql = new DatabaseSync(this.path = `${directory}/loops.db`, { enableForeignKeyConstraints: false });
    this.sql.exec(
      "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0; UPDATE daemon_lease SET expires_at = '2020-01-01T00:00:00.000Z'",
    );
  }

  /** Adds a row like the table's first, and returns its id. Objects are stored as JSON. */
  add(table: string, fields): string {
    const id = `01a2e0000000${(++this.#ids).toString(16).padStart(20, "0")}`;
    const row = { ...this.sql.prepare(`SELECT * FROM ${table} ORDER BY id LIMIT 1`).get(), id, ...fields };
    const values = Object.values(row).map((value) =>
      value && typeof value === "object" ? JSON.stringify(value) : value
    );
    this.sql.prepare(`INSERT INTO ${table} (${Object.keys(row)}) VALUES (${values.map(() => "?")})`).run(...values);
    return row.id;
  }

  close(): this {
    this.sql.close();
    return this;
  }
}
