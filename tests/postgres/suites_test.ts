import { schedulingSuite } from "../scheduling/suite.ts";
import { storeSuite } from "../store/suite.ts";
import { sharedPostgresFactory } from "../support/both_stores.ts";

// An English collation, under which unmarked text columns would sort differently from SQLite's.
const postgresFactory = sharedPostgresFactory({ options: "TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE en" });

storeSuite("PostgreSQL", postgresFactory);
schedulingSuite("PostgreSQL", postgresFactory);
