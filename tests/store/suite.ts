import { scenarioTests } from "../support/scenario.ts";
import type { StoreFactory } from "../support/stores.ts";
import { claimCases, finishCases, leaseCases } from "./claims.ts";
import { commitCases, requestCases, wakeCases } from "./commits.ts";
import { loopListCases, outputCases, runListCases } from "./reads.ts";

export type { StoreFactory };

/** Registers what every store must do. */
export function storeSuite(label: string, factory: StoreFactory): void {
  const test = scenarioTests(`${label} store`, factory);
  const groups = [commitCases, requestCases, wakeCases, claimCases, finishCases, leaseCases];
  for (const register of [...groups, loopListCases, runListCases, outputCases]) register(test);
}
