import { type Removed, removed } from "./removed.ts";

/** @deprecated */
export const PostgresStorage: Removed = removed("PostgresStorage", '"loops admin migrate"');
/** @deprecated */
export const createPostgresStorage: Removed = removed("createPostgresStorage", '"loops admin migrate"');
