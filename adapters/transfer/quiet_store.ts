import type { Records, Table } from "../../core/records.ts";
import type { QuietStore } from "../../core/transfer/pages.ts";
import { systemClock } from "../process/clock.ts";
import type { SqlDriver } from "../store/driver.ts";
import { Reader } from "../store/reader.ts";
import { createSqlStore } from "../store/store.ts";

const PAGE = 500;

/** A store for the transfer's policy. Elsewhere a damaged row is passed over; here that would be a loss. */
export function quietStore(driver: SqlDriver): QuietStore {
  const warn = (message: string): never => {
    throw new Error(message);
  };
  const reader = new Reader(driver, warn);
  return {
    store: createSqlStore(driver, warn),
    clock: systemClock,
    actor: { id: "transfer" },
    warn,
    async *pages<T extends Table>(table: T) {
      for (let after = "";;) {
        const page: Records[T][] = await reader.select(table, `WHERE id > ?1 ORDER BY id LIMIT ${PAGE}`, [after]);
        if (page.length === 0) return;
        after = page.at(-1)!.id;
        yield page;
      }
    },
  };
}
