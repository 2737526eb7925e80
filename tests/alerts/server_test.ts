import assert from "node:assert/strict";
import { Deployment, shell } from "../server/deployment.ts";
import { eventually } from "../support/cli.ts";
import { assertSigned, installSendmail, Receiver, textOf } from "./support.ts";

Deno.test("a server sends to URLs that its operator allows, and leaves processes to runners", async (t) => {
  await using receiver = new Receiver();
  await using deployment = await Deployment.open();
  const { cli } = deployment;
  const tenant = await deployment.tenant();
  const { env, app } = tenant;
  installSendmail(cli.dir);

  await t.step("loopback is refused by default", async () => {
    const create = ["create", "command", "job", "--cmd", "true", "--every", "1d", "--notify", receiver.url()];
    for (
      const args of [create, ["notify", "test", receiver.url()], ["notify", "default", "--notify", receiver.url()]]
    ) {
      const { code, stderr } = await cli.run(args, { env });
      assert.equal(code, 64);
      assert.match(stderr, /does not send to private, loopback or link-local addresses/);
    }
    assert.match((await cli.run(["notify", "test", "command:true"], { env })).stderr, /no runner for it is online/);
  });

  const restart = async (...flags: string[]) => {
    await deployment.server.stop("SIGTERM");
    deployment.server = await deployment.startServer(deployment.server.port, ...flags);
  };
  await restart("--alerts-allow", "127.0.0.1");
  const runner = deployment.start(["runner"], { ...await tenant.runnerEnv("runner-1"), WHO: "runner" });
  await runner.logged(/is online/);

  await t.step("a failure reaches each target from where it should", async () => {
    const command = 'command:echo "$WHO $LOOPS_ALERT_EVENT key=$HASNA_LOOPS_API_KEY" >> told';
    const targets = [receiver.url(), command, "mailto:ops@example.com"].flatMap((target) => ["--notify", target]);
    await cli.text(["notify", "default", ...targets], { env });
    await cli.text(["create", "command", "job", "--cmd", "echo boom; false", "--at", "now"], { env });
    assert.equal((await receiver.until("failing")).output, "boom");
    await assertSigned(receiver.requests[0], (await cli.json(["notify", "secret"], { env })).secret);
    assert.equal(await eventually("the command", () => textOf(`${cli.dir}/told`)), "runner failing key=\n");
    assert.match(await eventually("the mail", () => textOf(`${cli.dir}/mail`)), /Subject: \[Loops\] job is failing/);
    assert.equal((await cli.text(["notify", "test"], { env })).match(/: delivered/g).length, 3);
  });

  await t.step("another tenant has neither its alerts nor its secret", async () => {
    const other = (await deployment.tenant()).app;
    assert.deepEqual((await other.listAlerts({})).deliveries, []);
    assert.notEqual((await other.revealAlertSecret({})).secret, (await app.revealAlertSecret({})).secret);
  });

  await t.step("the loss of the last runner is told, and so is its return", async () => {
    await runner.stop("SIGTERM");
    const schedule = { type: "interval", everyMs: 1000 };
    await app.createLoop({ name: "often", schedule, target: shell("true"), notify: [receiver.url("/often")] });
    await receiver.until("no_runner", "/often");
    await tenant.startRunner("runner-2");
    await receiver.until("recovered", "/often");
    await app.pauseLoop({ id: "often" });
  });

  await t.step("a target that was stored while it was allowed is refused once it is not", async () => {
    await restart();
    await app.createLoop({
      name: "late",
      schedule: { type: "once", at: new Date().toISOString() },
      target: shell("false"),
    });
    const failed = async () => (await app.listAlerts({ loopId: "late", status: "failed" })).deliveries[0];
    assert.match((await eventually("a refusal", failed)).error, /^Not sent: this server does not send to private/);
    assert.ok(receiver.alerts().every(({ loopName }) => loopName !== "late"));
  });
});
