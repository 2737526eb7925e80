import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { storePath } from "../../adapters/store/sqlite/open.ts";
import { TABLES } from "../../adapters/store/tables.ts";
import { SECTIONS_OF } from "../../core/bundles/sections.ts";
import { Scenario } from "../support/scenario.ts";
import { sqliteFactory } from "../support/stores.ts";
import { bundleSuite } from "./suite.ts";
import { exported } from "./support.ts";

bundleSuite("SQLite", sqliteFactory);

Deno.test("a bundle holds every table but those of passing state, and no damaged row goes missing", async () => {
  const opened = await sqliteFactory();
  using database = new DatabaseSync(storePath(opened.dataDir));
  const bundled = Object.entries(SECTIONS_OF).filter(([, sections]) => sections.length > 0)
    .map(([kind]) => TABLES[kind]?.name ?? "output_chunks");
  const tables = database.prepare("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name").all();
  const others = tables.map(({ name }) => name).filter((name) => !bundled.includes(name));
  assert.deepEqual(others, ["migration_ledger", "requests", "staged_rows"]);

  const scenario = new Scenario(opened);
  await scenario.create();
  database.exec("UPDATE loops SET body = '{'");
  await assert.rejects(exported(scenario.app), /Cannot export row \w+ of loops: it is damaged/);
  await opened.close();
});
