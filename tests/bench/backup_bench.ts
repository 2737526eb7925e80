import { DatabaseSync } from "node:sqlite";
import { storePath } from "../../adapters/store/sqlite/open.ts";
import { Cli } from "../support/cli.ts";
import { elapsedMs, type Figure } from "./measure.ts";

const RUNS = 30_000;

/** Makes the store's history `count` copies of one real run and its output. */
async function fill(cli: Cli, count: number): Promise<void> {
  await cli.create("job", "echo done", "--every", "1h");
  await cli.run(["run-now", "job"]);
  using database = new DatabaseSync(storePath(cli.dataDir));
  for (const [table, key] of [["runs", "id"], ["output_chunks", "run_id"]]) {
    const columns = database.prepare("SELECT name FROM pragma_table_info(?)").all(table!)
      .map(({ name }) => name === key ? `format('%032x', n)` : name);
    database.exec(`
      WITH RECURSIVE series (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM series WHERE n < ${count})
      INSERT INTO ${table} SELECT ${columns} FROM series, (SELECT * FROM ${table} LIMIT 1)`);
  }
}

async function timesFor(count: number) {
  await using cli = new Cli();
  await fill(cli, count);
  return {
    create: await elapsedMs(() => cli.json(["backup", "create", "backup"])),
    restore: await elapsedMs(() => cli.json(["backup", "restore", "backup"])),
  };
}

/** A verified backup and its restore take time in proportion to the store. */
export default async function (): Promise<Figure[]> {
  const [small, large] = [await timesFor(RUNS), await timesFor(10 * RUNS)];
  return (["create", "restore"] as const).map((command) => ({
    name: `backup ${command}, ten times the runs`,
    value: large[command] / small[command],
    unit: "x",
    atMost: 15,
    detail: `${Math.round(small[command])} ms for ${RUNS} runs, ${Math.round(large[command])} ms for ${10 * RUNS}`,
  }));
}
