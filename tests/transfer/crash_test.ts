import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { openPool } from "../../adapters/store/postgres/pool.ts";
import { sharedCluster } from "../postgres/support.ts";
import { Role } from "../server/deployment.ts";
import { eventually } from "../support/cli.ts";
import { query } from "../support/postgres.ts";
import { Move, multiplyRuns } from "./support.ts";

const cluster = sharedCluster();
const COPIES = 9000;

/** Triggers that wait for a lock that the test holds: 7 inside the commit, and 8 when a loop changes. */
const STALLS = `
  CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql
  AS 'BEGIN PERFORM pg_advisory_xact_lock(TG_ARGV[0]::int); RETURN NULL; END';
  CREATE CONSTRAINT TRIGGER stall AFTER INSERT OR UPDATE ON transfers INITIALLY DEFERRED
  FOR EACH ROW EXECUTE FUNCTION stall(7);
  CREATE TRIGGER stall AFTER UPDATE ON loops EXECUTE FUNCTION stall(8)`;

async function prepare(copies: number) {
  const database = await cluster().createInitializedDatabase();
  await database.createTenant("acme");
  await query(database.superuserDsn, STALLS);
  const move = new Move(database.migratorDsn, "acme");
  await move.create("job", "echo done", "--every", "1d");
  await move.text(["run-now", "job"]);
  multiplyRuns(move.dataDir, copies);
  const count = async (table: string) => (await query(database.superuserDsn, `SELECT count(*) FROM ${table}`))[0].count;
  const start = (...flags: string[]) => new Role(move.spawn(move.args("--apply", ...flags), { env: move.adminEnv }));
  /** Kills a transfer at the moment at which it waits for what `lock` takes. */
  async function killAt(lock: string, ...flags: string[]): Promise<void> {
    await using pool = openPool(database.superuserDsn, { max: 1 });
    await pool.begin(async (holder) => {
      await holder.unsafe(lock);
      const process = start(...flags);
      const waiting = "SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))";
      await eventually(`a wait for ${lock}`, async () => {
        assert.doesNotMatch(process.log, /error/);
        return (await holder.unsafe(waiting)).length;
      });
      await process.stop("SIGKILL");
    });
    await eventually("its session's end", async () => !await count("pg_locks WHERE locktype = 'advisory'"));
  }
  return Object.assign(move, { count, start, killAt });
}

Deno.test("a kill at any phase leaves at most one scheduler, and the same command finishes", async () => {
  await using move = await prepare(COPIES);
  const ids = new Set();
  const sides = async () => {
    const { code, stderr } = await move.run(["tick"]);
    if (code !== 0) ids.add(/\(transfer (\w+)\) was interrupted.*--undo/.exec(stderr)![1]);
    return { source: code === 0, server: await move.count("runs") };
  };

  // While it checks, and then in the middle of its copy.
  for (const lock of ["LOCK receipts", "LOCK output_chunks IN SHARE MODE"]) {
    await move.killAt(lock, "--activate");
    assert.deepEqual(await sides(), { source: true, server: 0 }, lock);
  }

  Deno.mkdirSync(`${move.dataDir}/backups`, { recursive: true });
  {
    using changes = Deno.watchFs(`${move.dataDir}/backups`);
    const backingUp = move.start("--activate");
    await Promise.race([changes[Symbol.asyncIterator]().next(), backingUp.exited]);
    assert.doesNotMatch(backingUp.log, /error/);
    await backingUp.stop("SIGKILL");
    // On a crowded machine the signal may come after the fence, which the rest of the test allows for.
    assert.equal((await sides()).server, 0);
  }

  // While it holds the loops, and then just before its commit.
  for (const lock of ["SELECT pg_advisory_xact_lock(8)", "LOCK transfers IN SHARE MODE"]) {
    await move.killAt(lock, "--activate");
    assert.deepEqual(await sides(), { source: false, server: 0 }, lock);
  }

  await move.killAt("SELECT pg_advisory_xact_lock(7)", "--activate");
  assert.deepEqual(await sides(), { source: false, server: COPIES + 1 });

  const finished = await move.moved("--apply", "--activate");
  assert.deepEqual([finished.outcome, [...ids]], ["recognised", [finished.transferId]]);
  assert.equal(finished.entities.runs.destination.rows, COPIES + 1);
  assert.deepEqual([await move.count("transfers"), await move.count("loops WHERE status = 'active'")], [1, 1]);
  assert.equal(JSON.parse(Deno.readTextFileSync(finished.proofPath)).transferId, finished.transferId);
  assert.ok(existsSync(finished.backup.path));
  assert.match((await move.run(["tick"])).stderr, /it was moved to tenant "acme"/);
});

Deno.test("an interrupted transfer can be called off, and an interrupted undo repeated", async () => {
  await using move = await prepare(1);
  await move.killAt("LOCK transfers IN SHARE MODE");
  assert.equal((await move.moved("--undo", "--apply")).wasCommitted, false);
  assert.equal((await move.json(["show", "job"])).status, "active");

  await move.moved("--apply", "--activate");
  await move.killAt("SELECT pg_advisory_xact_lock(7)", "--undo");
  assert.deepEqual([(await move.run(["tick"])).code, await move.count("loops WHERE status = 'active'")], [78, 0]);
  assert.match((await move.transfer("--apply")).error.message, /half undone/);
  assert.equal((await move.moved("--undo", "--apply", "--activate")).activated, 1);
  assert.equal((await move.json(["show", "job"])).status, "active");
});
