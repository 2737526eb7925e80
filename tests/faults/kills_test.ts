import assert from "node:assert/strict";
import { sleep } from "../../adapters/process/timer.ts";
import { Role, sharedDeployment } from "../server/deployment.ts";
import { eventually } from "../support/cli.ts";
import { Machine } from "../support/machine.ts";
import { Witnesses } from "./witness.ts";

/** In all, shared among the daemon, the runner and the server. */
const KILLS = Number(Deno.env.get("LOOPS_TEST_KILLS") ?? 12);
const shareOf = (place: number) => Math.floor((KILLS + place) / 3);

const deployment = sharedDeployment();

/** Kills and restarts a process at odd moments, every fourth time while it starts and recovers. Returns the last. */
async function killRepeatedly(kills: number, load: Witnesses, start: () => Role, beforeKill = (_kill: number) => {}) {
  for (let kill = 1; kill <= kills; kill++) {
    const victim = start();
    if (kill % 4 > 0) await load.progress().catch((cause) => Promise.reject(new Error(victim.log, { cause })));
    await beforeKill(kill);
    await sleep(Math.random() * 400);
    assert.equal(await victim.stop("SIGKILL"), 137, victim.log);
  }
  const survivor = start();
  await load.progress(10);
  return survivor;
}

Deno.test(`history matches what ran through ${shareOf(2)} kills of the daemon`, async () => {
  await using machine = new Machine();
  const load = new Witnesses(await machine.app(), machine.dir);
  await load.start();
  const daemon = await killRepeatedly(shareOf(2), load, () => new Role(machine.spawn(["daemon", "run"])));
  console.log(await load.check());
  assert.equal(await daemon.stop("SIGTERM"), 0, daemon.log);
});

Deno.test(`history matches what ran through ${shareOf(1)} kills of a runner`, async () => {
  const tenant = await deployment().tenant();
  const env = await tenant.runnerEnv("killed");
  const load = new Witnesses(tenant.app, deployment().cli.dir);
  await load.start();
  const runner = await killRepeatedly(shareOf(1), load, () => deployment().start(["runner"], env));
  console.log(await load.check());
  assert.equal(await runner.stop("SIGTERM"), 0, runner.log);
});

Deno.test(`no run is lost to ${shareOf(0)} kills of the server, or to restarts of PostgreSQL`, async () => {
  const { cli, cluster, database, server } = deployment();
  const tenant = await deployment().tenant();
  const load = new Witnesses(tenant.app, cli.dir);
  await load.start();
  await tenant.startRunner("steady");
  await server.stop("SIGTERM");
  const start = () => deployment().start(["server", "--env-file", database.envFile, "--port", String(server.port)]);
  let restarts = 0;
  await killRepeatedly(shareOf(0), load, start, async (kill) => {
    if (kill % 4 !== 2) return;
    await cluster.restart(restarts++ % 2 === 0 ? "immediate" : "fast");
    await load.progress();
  });
  await eventually("the server", () => tenant.app.countRuns({}).catch(() => false));
  const counts = await load.check();
  console.log({ ...counts, restarts });
  assert.equal(counts.abandoned + counts.abandonedUnstarted, 0);
});
