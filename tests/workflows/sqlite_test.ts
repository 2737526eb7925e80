import { sqliteFactory } from "../support/stores.ts";
import { workflowSuite } from "./suite.ts";

workflowSuite("SQLite", sqliteFactory);
