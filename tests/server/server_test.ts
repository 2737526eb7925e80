import assert from "node:assert/strict";
import { setTenantStatus } from "../../adapters/admin/tenants.ts";
import { eventually } from "../support/cli.ts";
import { checkEverySlot, DAILY, sharedDeployment, shell } from "./deployment.ts";

const deployment = sharedDeployment();

Deno.test("slots and expiry are accounted for with no runner", async () => {
  const { app } = await deployment().tenant();
  const schedule = { type: "interval", everyMs: 100 };
  const { loop } = await app.createLoop({ name: "job", schedule, target: shell("true"), expiresAt: "+2s" });
  await eventually("expiry", async () => (await app.getLoop({ id: "job" })).loop.status === "expired");
  const { runs } = await app.listRuns({});
  assert.ok(runs.length > 1 && runs.every(({ startedAt }) => !startedAt));
  checkEverySlot(loop, runs);
});

Deno.test("revocation and suspension take effect at once, and are audited", async () => {
  const tenant = await deployment().tenant();
  const key = await tenant.key("bob", "member");
  const bob = deployment().connect(key);
  await bob.createLoop({ name: "job", schedule: DAILY, target: shell("true") });
  await bob.pauseLoop({ id: "job" });
  await tenant.revoke(key);
  await assert.rejects(bob.listLoops({}), { code: "REVOKED", exitStatus: 77 });
  const { cli, database } = deployment();
  await setTenantStatus(database.migratorDsn, tenant.slug, "suspended");
  await assert.rejects(tenant.app.listLoops({}), { code: "TENANT_SUSPENDED" });
  await setTenantStatus(database.migratorDsn, tenant.slug, "active");
  assert.match(await cli.text(["audit"], tenant), /bob +pauseLoop +job +allowed/);
  const denials = await cli.json(["audit", "--decision", "deny"], tenant);
  assert.deepEqual(denials.map(({ denyReason }) => denyReason), ["tenant_suspended", "revoked"]);
});

Deno.test("an unsafe or incomplete configuration is refused before anything listens", async () => {
  const { cli, database: { serverEnv, superuserDsn }, server } = deployment();
  const cases = [
    [{ ...serverEnv, HASNA_LOOPS_DATABASE_URL: superuserDsn }, /superuser/i],
    [{ ...serverEnv, HASNA_LOOPS_API_SIGNING_KEY: undefined }, /set HASNA_LOOPS_API_SIGNING_KEY/],
    [{ ...serverEnv, PORT: "http" }, /PORT: .*whole number/],
    [{ ...serverEnv, PORT: String(server.port) }, /Cannot listen on 127.0.0.1 port \d+/],
  ];
  for (const [env, message] of cases) {
    const { code, stderr } = await cli.run(["server"], { env: { PORT: "0", ...env } });
    assert.equal(code, 78, stderr);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /listening|postgres(ql)?:\/\//);
  }
});

Deno.test("metrics have their own port and no tenant's data, and shutdown ends a long poll", async () => {
  const tenant = await deployment().tenant();
  const server = await deployment().startServer(0, "--metrics-port", "0");
  const app = deployment().connect(tenant.env.HASNA_LOOPS_API_KEY, server);
  await app.createLoop({ name: "payroll", schedule: DAILY, target: shell("true") });
  const { run } = await app.runNow({ id: "payroll", mode: "schedule" });
  const polled = app.getRun({ id: run.id, waitMs: 60_000 });
  const [, url] = await server.logged(/Metrics are at (http:\/\/127.0.0.1:\S+)/);
  const metrics = await (await fetch(url)).text();
  assert.match(metrics, /^loops_http_requests_total\{operation="createLoop",status="201"\} 1$/m);
  assert.match(metrics, /^loops_database_up 1$/m);
  for (const secret of ["payroll", tenant.id, tenant.slug]) assert.ok(!metrics.includes(secret), secret);
  assert.doesNotMatch(await (await fetch(`${server.url}/metrics`)).text(), /loops_http/);
  assert.equal((await (await fetch(`${server.url}/ready`)).json()).status, "ready");

  assert.equal(await server.stop("SIGTERM"), 0);
  assert.equal((await polled).run.status, "queued");
  for (const secret of Object.values(deployment().database.serverEnv)) assert.ok(!server.log.includes(secret));
});
