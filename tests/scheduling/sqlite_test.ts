import { sqliteFactory } from "../support/stores.ts";
import { schedulingSuite } from "./suite.ts";

schedulingSuite("SQLite", sqliteFactory);
