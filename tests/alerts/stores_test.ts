import { sharedPostgresFactory } from "../support/both_stores.ts";
import { scenarioTests } from "../support/scenario.ts";
import { sqliteFactory } from "../support/stores.ts";
import { outboxTests } from "./outbox.ts";
import { policyTests } from "./policy.ts";

const postgresFactory = sharedPostgresFactory();

for (const test of [scenarioTests("SQLite", sqliteFactory), scenarioTests("PostgreSQL", postgresFactory)]) {
  policyTests(test);
  outboxTests(test);
}
