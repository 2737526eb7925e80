import { sharedPostgresFactory } from "../support/both_stores.ts";
import { scenarioTests } from "../support/scenario.ts";
import { sqliteFactory } from "../support/stores.ts";
import { chargeCases, failureCases } from "./charges.ts";
import { reservationCases, windowCases } from "./reservations.ts";
import { lineCases, wakingCases } from "./waiting.ts";

const postgresFactory = sharedPostgresFactory();

for (const [label, factory] of Object.entries({ SQLite: sqliteFactory, PostgreSQL: postgresFactory })) {
  const test = scenarioTests(`${label} budgets`, factory);
  for (const register of [windowCases, reservationCases, chargeCases, failureCases, lineCases, wakingCases]) {
    register(test);
  }
}
