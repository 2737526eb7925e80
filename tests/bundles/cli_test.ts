import assert from "node:assert/strict";
import { Cli } from "../support/cli.ts";

Deno.test("export and import, across locales and through their refusals", async () => {
  await using cli = new Cli();
  await cli.create("job", "echo é", "--every", "1h");
  await cli.create("keyed", "true", "--every", "1h", "--env", "aa=plain-value", "--env", "z=1", "--env", "A_b=2");
  await cli.run(["run-now", "job"]);
  const { stderr } = await cli.run(["export", "--file", "out.json"], { env: { LC_ALL: "da_DK.UTF-8" } });
  assert.match(stderr, /Secrets are left out/);
  const text = await Deno.readTextFile(`${cli.dir}/out.json`);
  assert.equal(JSON.parse(text).schema, "loops.migration/v1");
  assert.doesNotMatch(text, /plain-value/);
  assert.equal(Deno.statSync(`${cli.dir}/out.json`).mode & 0o777, 0o600);

  const there = { env: { LOOPS_DATA_DIR: `${cli.dir}/there`, LC_ALL: "tr_TR.UTF-8" } };
  const preview = await cli.json(["import", "out.json"], there);
  assert.deepEqual([preview.dryRun, preview.importable, preview.summary.loops], [true, true, 2]);
  await Deno.writeTextFile(`${cli.dir}/edited.json`, text.replace("echo é", "echo e"));
  const refusals = [
    [["import", "edited.json", "--apply"], /hash does not match/],
    [["import", "none.json"], /does not exist/],
    [["import", `${cli.dataDir}/loops.sqlite`], /backup restore/],
    [["export"], /--file/],
    [["export", "--file", `${cli.dataDir}/loops.sqlite`], /it is a database/],
  ];
  for (const [args, cause] of refusals) {
    const { code, stderr } = await cli.run(args, there);
    assert.deepEqual([code, cause.test(stderr)], [64, true], stderr);
  }
  assert.deepEqual(await cli.json(["list"], there), []);

  const { applied, backupPath, held } = await cli.json(["import", "out.json", "--apply"], there);
  assert.deepEqual([applied, held, Deno.statSync(backupPath).isFile], [{ workflows: 0, loops: 2, runs: 1 }, 1, true]);
  assert.equal(await cli.text(["logs", "job"], there), "é\n");
  assert.match(await cli.text(["import", "out.json", "--apply"], there), /Nothing new to import/);
  const { counts } = (await cli.json(["export", "--no-runs", "--dry-run"], there)).bundle;
  assert.deepEqual([counts.loops, counts.runs, counts.output], [2, 0, 0]);
});
