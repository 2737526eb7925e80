import { sharedPostgresFactory } from "../support/both_stores.ts";
import { workflowSuite } from "./suite.ts";

workflowSuite("PostgreSQL", sharedPostgresFactory());
