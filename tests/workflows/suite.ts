import { goalTests } from "../goals/suite.ts";
import { scenarioTests } from "../support/scenario.ts";
import type { StoreFactory } from "../support/stores.ts";
import { approvalTests, placeTests, stopTests } from "./control.ts";
import { provenanceTests, recoveryTests } from "./durability.ts";
import { orderTests, valueTests } from "./steps.ts";

/** The policy of workflows and goals, on the stores of one factory. */
export function workflowSuite(label: string, factory: StoreFactory): void {
  const groups = [orderTests, valueTests, approvalTests, stopTests, placeTests, recoveryTests, provenanceTests];
  for (const group of groups) group(scenarioTests(`${label} workflows`, factory));
  goalTests(scenarioTests(`${label} goals`, factory));
}
