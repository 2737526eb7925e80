import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { eventually } from "../support/cli.ts";
import { Machine } from "../support/machine.ts";
import { assertSigned, installSendmail, Receiver, textOf } from "./support.ts";

const notify = (...targets: string[]) => targets.flatMap((target) => ["--notify", target]);

Deno.test("run-now tells every kind of target of a failure and of the recovery, with a name that stays text", async () => {
  await using receiver = new Receiver();
  await using machine = new Machine();
  installSendmail(machine.dir);
  const name = "$(touch hacked) `touch hacked` <!here>";
  const urls = ["slack", "discord", "ntfy", "ping"].map((kind) => `${kind}:${receiver.url(`/${kind}-s3cret`)}`);
  const command = 'command:echo "$LOOPS_ALERT_EVENT $LOOPS_LOOP_NAME" >> told; cat >> json # s3cret';
  const targets = notify(receiver.url(), ...urls, "mailto:root,ops@example.com", command);
  await machine.create(name, "printf '\\033[31mdisk full\\n' >&2; test -f mended", "--every", "1d", ...targets);
  for (const code of [1, 1]) assert.equal((await machine.run(["run-now", name])).code, code);
  machine.touch("mended");
  await machine.text(["run-now", name]);

  assert.deepEqual(receiver.alerts().map(({ event, output }) => [event, output]), [
    ["failing", "disk full"],
    ["recovered", undefined],
  ]);
  const secret = (await machine.text(["notify", "secret"])).trim();
  await assertSigned(receiver.requests.find(({ url }) => url.pathname === "/hook"), secret);
  const paths = receiver.requests.map(({ url }) => url.pathname.replace("-s3cret", ""));
  assert.deepEqual(paths.filter((path) => path.startsWith("/ping")), ["/ping/fail", "/ping/fail", "/ping"]);
  for (const kind of ["/slack", "/discord", "/ntfy"]) assert.equal(paths.filter((path) => path === kind).length, 2);
  assert.deepEqual(machine.lines("told"), [`failing ${name}`, `recovered ${name}`]);
  assert.equal(JSON.parse(machine.lines("json")[0]).exitCode, 1);
  assert.equal(machine.lines("mail")[0], "ARGS -i root ops@example.com");
  assert.ok(machine.lines("mail").includes(`Subject: [Loops] ${name} is failing`));
  assert.ok(!existsSync(`${machine.dir}/hacked`));

  await machine.text(["notify", "default", ...notify(urls[0], command)]);
  for (const view of [["show", name], ["list"], ["why", name], ["notify", "list"], ["notify", "default"]]) {
    assert.doesNotMatch(await machine.text(view) + await machine.text(["--json", ...view]), /s3cret|whsec/);
  }
});

Deno.test("notify test says how each target fared", async () => {
  await using receiver = new Receiver();
  await using machine = new Machine();
  assert.match((await machine.run(["notify", "test"])).stderr, /there is no target/);
  assert.match(await machine.text(["notify", "test", receiver.url()]), /\*\*\*: delivered/);
  receiver.answer = () => new Response("", { status: 404 });
  await machine.create(
    "job",
    "true",
    "--every",
    "1d",
    ...notify(receiver.url(), "command:echo bad key s3cret >&2; exit 3"),
  );
  const { code, stdout } = await machine.run(["notify", "test", "--loop", "job"]);
  assert.equal(code, 1);
  assert.match(stdout, /failed\. The receiver answered 404\n.*failed\..*code 3: bad key \*\*\*\n/);
  assert.equal((await machine.json(["notify", "list", "--status", "failed"])).length, 2);
  assert.deepEqual((await machine.json(["edit", "job", "--notify", "off", "--remind", "off"])).notify, []);
  assert.equal((await machine.json(["edit", "job", "--notify", "none"])).notify, undefined);
});

Deno.test("tick alerts by the default, even when the loop's directory is what went missing", async () => {
  await using machine = new Machine();
  Deno.mkdirSync(`${machine.dir}/gone`);
  await machine.text(["notify", "default", ...notify("command:echo $LOOPS_LOOP_NAME >> ~/told")]);
  await machine.create("plain", "false", "--at", "now");
  await machine.create("own", "true", "--at", "now", "--cwd", "gone", ...notify("command:echo own >> ~/told"));
  Deno.removeSync(`${machine.dir}/gone`);
  await machine.run(["tick"]);
  assert.deepEqual(machine.lines("told").sort(), ["own", "plain"]);
});

Deno.test("under the daemon a silent receiver delays no job, and a reminder comes by itself", async () => {
  await using silent = new Receiver();
  await using receiver = new Receiver();
  await using machine = new Machine();
  silent.answer = silent.silence;
  await machine.startDaemon();
  await machine.create("job", "false", "--every", "1d", "--remind", "1s", ...notify(silent.url(), receiver.url()));
  await machine.text(["run-now", "job", "--schedule"]);
  await silent.until("failing");
  const app = await machine.app();
  await app.runNow({ id: "job", mode: "schedule" });
  await eventually("a second run", async () => (await machine.runs("job"))[1]?.status === "failed");
  const oldest = (await app.listAlerts({ status: "pending" })).deliveries.at(-1);
  assert.deepEqual([oldest.attempts, oldest.error], [1, undefined], "its first try is still under way");
  await eventually("a reminder", () => receiver.alerts().some(({ reminder }) => reminder));
});

Deno.test("an alert outlives the daemon that raised it", async () => {
  await using receiver = new Receiver();
  await using machine = new Machine();
  receiver.answer = () => new Response("", { status: 503 });
  const pid = await machine.startDaemon();
  await machine.create("job", "false", "--at", "now", ...notify(receiver.url("/s3cret")));
  const app = await machine.app();
  await eventually(
    "a failed try",
    async () => (await app.listAlerts({})).deliveries[0]?.nextAttemptAt && receiver.requests[0],
  );
  Deno.kill(pid, "SIGKILL");
  receiver.answer = () => new Response("ok");
  await machine.startDaemon();
  await eventually("its delivery", async () => (await app.listAlerts({ status: "delivered" })).deliveries[0]);
  assert.equal(new Set(receiver.alerts("/s3cret").map(({ id }) => id)).size, 1);
  assert.doesNotMatch(await textOf(`${machine.dataDir}/daemon.log`), /s3cret/);
});

Deno.test("a workflow that runs in the foreground alerts while it waits for approval", async () => {
  await using receiver = new Receiver();
  await using machine = new Machine();
  await machine.text(["notify", "default", ...notify(receiver.url())]);
  await (await machine.app()).createWorkflow({ name: "release", steps: [{ id: "ok", target: { type: "approval" } }] });
  const running = machine.run(["workflows", "run", "release"]);
  const { runId, stepId } = await receiver.until("approval");
  await machine.text(["workflows", "approve", runId, stepId]);
  assert.equal((await running).code, 0);
});
