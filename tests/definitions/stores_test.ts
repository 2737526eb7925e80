import { crontabTests } from "../crontab/suite.ts";
import { sharedPostgresFactory } from "../support/both_stores.ts";
import { scenarioTests } from "../support/scenario.ts";
import { sqliteFactory } from "../support/stores.ts";
import { heldTests } from "./held.ts";
import { definitionTests } from "./suite.ts";

const postgresFactory = sharedPostgresFactory();

for (const test of [scenarioTests("SQLite", sqliteFactory), scenarioTests("PostgreSQL", postgresFactory)]) {
  heldTests(test);
  definitionTests(test);
  crontabTests(test);
}
