import { scenarioTests } from "../support/scenario.ts";
import type { StoreFactory } from "../support/stores.ts";
import { accountingProperty } from "./accounting.ts";
import { breakerCases, retryCases } from "./failures.ts";
import { editCases, expiryCases, historyCases, pauseCases } from "./lifecycle.ts";
import { laneCases, nameCases, runNowCases } from "./manual.ts";
import { catchUpCases, clockCases, overlapCases, scheduleCases } from "./slots.ts";

/** Registers the scheduling policy's cases on the stores of `factory`. */
export function schedulingSuite(label: string, factory: StoreFactory): void {
  const test = scenarioTests(`${label} scheduling`, factory);
  const groups = [
    [scheduleCases, catchUpCases, overlapCases, clockCases, retryCases, breakerCases],
    [pauseCases, editCases, expiryCases, historyCases, runNowCases, laneCases, nameCases, accountingProperty],
  ];
  for (const register of groups.flat()) register(test);
}
