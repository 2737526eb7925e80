import { scenarioTests } from "../support/scenario.ts";
import { sqliteFactory } from "../support/stores.ts";
import { heldTests } from "./held.ts";

heldTests(scenarioTests("SQLite", sqliteFactory));
