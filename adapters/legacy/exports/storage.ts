import { type Removed, removed } from "./removed.ts";

/** @deprecated */
export const Store: Removed = removed("Store", "LoopsClient.embedded()");
