import { openSqliteStore } from "../../adapters/store/sqlite/open.ts";
import type { Store } from "../../core/ports.ts";

/** Makes an empty store for one test. */
export type StoreFactory = () => Promise<{
  store: Store;
  /** Another connection to the same data, as a rival process would have. */
  second(): Promise<Store>;
  close(): Promise<void>;
}>;

/** A SQLite store in a scratch directory. */
export async function sqliteFactory() {
  const dataDir = await Deno.makeTempDir({ prefix: "loops-store-" });
  const warnings: string[] = [];
  const opened: { close(): void }[] = [];
  const second = async () => {
    const sqlite = await openSqliteStore(dataDir, (message) => warnings.push(message));
    opened.push(sqlite);
    return sqlite.store;
  };
  return {
    dataDir,
    warnings,
    store: await second(),
    second,
    async close() {
      for (const sqlite of opened) sqlite.close();
      await Deno.remove(dataDir, { recursive: true });
    },
  };
}
