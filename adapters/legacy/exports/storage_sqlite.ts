import { type Removed, removed } from "./removed.ts";

/** @deprecated */
export const SqliteLoopStorage: Removed = removed("SqliteLoopStorage", "LoopsClient.embedded()");
/** @deprecated */
export const createSqliteLoopStorage: Removed = removed("createSqliteLoopStorage", "LoopsClient.embedded()");
