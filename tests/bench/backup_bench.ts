import { Cli } from "../support/cli.ts";
import { cloneRow, idAt, sqliteBulk } from "./fill.ts";
import { elapsedMs, type Figure } from "./measure.ts";

const RUNS = 30_000;

/** Makes the store's history `count` copies of one real run and its output. */
async function fill(cli: Cli, count: number): Promise<void> {
  await cli.create("job", "echo done", "--every", "1h");
  await cli.run(["run-now", "job"]);
  await using bulk = sqliteBulk(cli.dataDir);
  await cloneRow(bulk, "runs", "true", count, { id: idAt(bulk, 0) });
  await cloneRow(bulk, "output_chunks", "true", count, { run_id: idAt(bulk, 0) });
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
    atMost: 12,
    detail: `${Math.round(small[command])} ms for ${RUNS} runs, ${Math.round(large[command])} ms for ${10 * RUNS}`,
  }));
}
