import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { createTenant } from "../../adapters/admin/tenants.ts";
import { crossIdentity } from "../../adapters/admin/identity.ts";
import { migrate } from "../../adapters/admin/migrate.ts";
import { sqliteTables } from "../../adapters/store/digest/sqlite.ts";
import { SQLITE_MIGRATIONS } from "../../adapters/store/sqlite/migrations.ts";
import { DISPOSITIONS } from "../../core/transfer/dispositions.ts";
import { sharedCluster } from "../postgres/support.ts";
import { pidIn } from "../server/deployment.ts";
import { eventually } from "../support/cli.ts";
import { query } from "../support/postgres.ts";
import { Move } from "./support.ts";

const cluster = sharedCluster();

/** A store with one run, and a database that has not crossed the identity migration. */
async function prepare() {
  const database = await cluster().createDatabase();
  await migrate(database.migratorDsn, { enforceTenancy: true });
  await createTenant(database.migratorDsn, "acme");
  const move = new Move(database.migratorDsn, "acme");
  await move.create("job", "echo done", "--every", "1d");
  await move.text(["run-now", "job"]);
  return Object.assign(move, { database });
}

async function checkRefused(move: Move, [status, code], message: RegExp, ...flags: string[]): Promise<void> {
  const before = await move.state();
  const answer = await move.transfer("--apply", ...flags);
  assert.deepEqual([answer.code, answer.error?.code], [status, code], JSON.stringify(answer.error));
  assert.match(answer.error.message, message);
  assert.deepEqual(await move.state(), before);
}

const REFUSED = [4, "TRANSFER_REFUSED"];

Deno.test("each table of the store has exactly one disposition", () => {
  using database = new DatabaseSync(":memory:");
  for (const { sql } of SQLITE_MIGRATIONS) database.exec(sql);
  assert.deepEqual(DISPOSITIONS.map(([name]) => name).sort(), sqliteTables(database).map(({ name }) => name).sort());
});

Deno.test("a live daemon and a running attempt refuse it, and a dead daemon's lease gets a disposal record", async () => {
  await using move = await prepare();
  await move.create("slow", "echo $$ > pid; exec sleep 600", "--at", "now");
  const { pid } = await move.json(["daemon", "start"]);
  const job = await pidIn(`${move.dir}/pid`);
  try {
    const { tables } = await move.state();
    const live = await move.transfer("--apply");
    assert.deepEqual([live.code, live.error.code, (await move.state()).tables], [4, "DAEMON_RUNNING", tables]);
    Deno.kill(pid, "SIGKILL");
    await eventually(
      "the daemon's end",
      async () => !JSON.parse((await move.run(["daemon", "status", "--json"])).stdout).running,
    );
    await checkRefused(move, REFUSED, /running attempt \(1\): run \w+ of "slow"/);
  } finally {
    Deno.kill(job, "SIGKILL");
  }
  await move.embedded(async (app) => {
    await app.recoverLeases({});
    await checkRefused(move, [4, "STORE_IN_USE"], /another Loops process/);
  });
  const { disposals, migrations } = await move.moved("--apply");
  assert.deepEqual(disposals.map((one) => [one.lease, one.pid, one.disposition]), [
    ["daemon", pid, "intentionally volatile"],
  ]);
  assert.equal(migrations.destination.at(-1).id, "0011_transfers");
  await crossIdentity(move.dsn);
  assert.equal((await move.moved("--apply")).outcome, "recognised");
});

Deno.test("orphans, damaged rows, unknown tables and unproved files are all named, and nothing changes", async () => {
  await using move = await prepare();
  for (const name of ["gone.env", "odd.env", "old.env"]) {
    Deno.writeTextFileSync(`${move.dir}/${name}`, "A=1\n");
    await move.create(name, "true", "--every", "1d", "--env-file", name);
    Deno.removeSync(`${move.dir}/${name}`);
  }
  await move.text(["archive", "old.env"]);
  Deno.mkdirSync(`${move.dir}/odd.env`);
  await checkRefused(move, REFUSED, /unproved file \(2\): .*gone\.env.*does not exist.*odd\.env.*not a plain file/);
  for (const name of ["gone.env", "odd.env"]) await move.text(["remove", name]);

  for (
    const [damage, mend, message] of [
      [
        "UPDATE runs SET loop_id = 'x' || loop_id",
        "UPDATE runs SET loop_id = substr(loop_id, 2)",
        /orphan \(1\): runs/,
      ],
      [
        "INSERT INTO output_chunks VALUES ('lost', 0, 1, 'stdout', x'00')",
        "DELETE FROM output_chunks WHERE run_id = 'lost'",
        /orphan \(1\): output_chunks.run_id names "lost"/,
      ],
      ["UPDATE runs SET body = '{' || body", "UPDATE runs SET body = substr(body, 2)", /skipped row \(1\).* of runs/],
      ["CREATE TABLE extra (id TEXT)", "DROP TABLE extra", /without a disposition \(1\): "extra"/],
    ] as const
  ) {
    move.sql(damage);
    await checkRefused(move, REFUSED, message);
    move.sql(mend);
  }
  const before = await move.state();
  const { outcome, files, entities } = await move.moved();
  assert.deepEqual([outcome, entities.runs.source.rows, await move.state()], ["previewed", 1, before]);
  assert.deepEqual(files.filter(({ present }) => !present).map(({ path }) => path), [`${move.dir}/old.env`]);

  move.sql("UPDATE migration_ledger SET checksum = 'x' WHERE position = 1");
  await checkRefused(move, [78, "MIGRATION_MISMATCH"], /was altered/);
});

Deno.test("a missing or used tenant, and a copy that fails its proof, leave both sides as they were", async () => {
  await using move = await prepare();
  await checkRefused(move, [3, "TENANT_NOT_FOUND"], /nobody/, "--tenant", "nobody");
  await checkRefused(move, [64, "VALIDATION_ERROR"], /--machine/, "--machine", "a|b");
  await checkRefused(move, REFUSED, /it has none/, "--undo");
  const admin = (sql: string) => query(move.database.superuserDsn, sql);
  await admin(`CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.bytes = ''x''; RETURN NEW; END';
    CREATE TRIGGER spoil BEFORE INSERT ON output_chunks FOR EACH ROW EXECUTE FUNCTION spoil()`);
  await checkRefused(move, REFUSED, /rolled back.*differs from the source in output_chunks$/);
  await admin("DROP TRIGGER spoil ON output_chunks");
  await move.moved("--apply");

  await using other = new Move(move.dsn, "acme");
  assert.equal((await other.transfer("--apply")).error.code, "STORE_NOT_FOUND");
  await other.create("second", "true", "--every", "1d");
  await checkRefused(other, REFUSED, /it is not empty \(it has loops/);
  await createTenant(move.dsn, "other");
  await checkRefused(move, REFUSED, /transfer is to tenant "acme"/, "--tenant", "other");
  await checkRefused(move, REFUSED, /to the runner "laptop"/, "--machine", "another");

  // Holding, pinning and activating reach no other tenant.
  const loopsOfAcme = "SELECT body FROM loops JOIN tenants ON tenants.id = tenant_id WHERE slug = 'acme'";
  const before = await admin(loopsOfAcme);
  assert.equal((await other.moved("--apply", "--activate", "--tenant", "other")).activated, 1);
  assert.deepEqual(await admin(loopsOfAcme), before);
});
