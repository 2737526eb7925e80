import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { VERSION } from "../../cli/version.ts";
import { isProven } from "../../packaging/gates/record.ts";
import { ROOT } from "../../packaging/sources.ts";
import { Cli, eventually, LOOPS_BIN } from "../support/cli.ts";

const statuses = ({ checks }) => Object.fromEntries(checks.map(({ id, status }) => [id, status]));

Deno.test("status shows the role on either authority and creates nothing", async () => {
  await using cli = new Cli();
  assert.partialDeepStrictEqual(await cli.json(["status", "--data-dir", "here"]), {
    authority: "embedded",
    transport: "cli",
    persistence: "sqlite",
    processRole: "client",
    authTenant: "single_user",
    topology: "single_machine",
    readiness: await isProven(ROOT) ? "tested" : "unproven",
    version: VERSION,
    dataDir: `${cli.dir}/here`,
    daemon: { running: false },
  });
  assert.match(await cli.text(["status"]), /Authority +embedded\n[^]*Daemon +not running/);
  const env = {
    LOOPS_DATA_DIR: undefined,
    HASNA_LOOPS_API_URL: "http://127.0.0.1:1",
    HASNA_LOOPS_API_KEY: "dummy-key",
  };
  const remote = await cli.json(["status"], { env });
  assert.deepEqual([remote.authority, remote.persistence, remote.dataDir], ["remote", "none", undefined]);
  assert.deepEqual(statuses(await cli.json(["doctor"])), { "data-dir": "warn" });
  assert.deepEqual([...Deno.readDirSync(cli.dir)], []);
});

Deno.test("doctor finds an exposed store, a loop that cannot start and a damaged file", async () => {
  await using cli = new Cli();
  await Deno.mkdir(`${cli.dir}/sub`);
  const { id } = await cli.create("a", "true", "--every", "1h", "--cwd", "sub");
  const healthy = { "data-dir": "ok", store: "ok", daemon: "warn", "scheduler-state": "ok" };
  assert.deepEqual(statuses(await cli.json(["doctor"])), healthy);

  await Deno.remove(`${cli.dir}/sub`);
  await Deno.chmod(`${cli.dataDir}/loops.sqlite`, 0o644);
  const { code, stdout } = await cli.run(["doctor", "-j"]);
  assert.equal(code, 1);
  assert.deepEqual(statuses(JSON.parse(stdout)), { ...healthy, "data-dir": "warn", [`loop:${id}:preflight`]: "fail" });

  for (const suffix of ["", "-wal"]) await Deno.writeTextFile(`${cli.dataDir}/loops.sqlite${suffix}`, "x".repeat(8192));
  assert.match((await cli.run(["doctor"])).stdout, /^fail +The store cannot be used/m);
});

Deno.test("the daemon starts with its flags, runs a loop, reports and stops", async () => {
  await using cli = new Cli();
  const started = await cli.json(["daemon", "start", "--label", "gpu", "--drain", "1s"]);
  assert.partialDeepStrictEqual(started, { started: true, alreadyRunning: false });
  assert.partialDeepStrictEqual(await cli.json(["daemon", "start"]), { alreadyRunning: true, pid: started.pid });
  assert.equal((await cli.run(["daemon", "run"])).code, 4);
  const created = await cli.run(["create", "command", "a", "--at", "now", "--runs-on", "gpu", "--cmd", "true"]);
  assert.equal(created.stderr, "");
  await eventually("the run", async () => (await cli.json(["daemon", "status"])).runs.succeeded === 1);
  assert.match(await cli.text(["daemon", "status"]), new RegExp(`running \\(pid ${started.pid}\\)[^]*1 succeeded`));
  assert.partialDeepStrictEqual(await cli.json(["daemon", "stop"]), { wasRunning: true, stopped: true, forced: false });
  assert.equal((await cli.json(["daemon", "logs", "-n", "1"])).lines.length, 1);
  assert.equal(await cli.text(["daemon", "stop"]), "No daemon is running\n");
});

Deno.test("output has no escape sequences off a terminal, not even a user's own", async () => {
  await using cli = new Cli();
  await cli.create("日本語", "echo \x1b[2J", "--every", "1h", "-d", "\x1b]0;title\x07\x9b");
  await cli.json(["run-now", "日本語"]);
  for (
    const args of [["list"], ["runs"], ["show", "日本語"], ["why", "日本語"], ["show", "\x9b\x1b"], ["list", "-j"], []]
  ) {
    const { stdout, stderr } = await cli.run(args);
    assert.ok(stdout + stderr);
    for (const control of "\x1b\x07\x9b") assert.ok(!(stdout + stderr).includes(control), args.join(" "));
  }
});

Deno.test("on a terminal, output has colour unless NO_COLOR is set, and tables fit", async () => {
  await using cli = new Cli();
  await cli.create("long name ".repeat(15), "true", "--every", "1h");
  const listOnTerminal = async (env) => {
    const args = ["-qec", 'stty cols 72; "$LOOPS" list', "/dev/null"];
    const options = { args, env: { ...cli.env, LOOPS: LOOPS_BIN, ...env }, clearEnv: true, stdin: "null" };
    return new TextDecoder().decode((await new Deno.Command("script", options).output()).stdout);
  };
  assert.ok((await listOnTerminal({})).includes("\x1b[32mactive"));
  const plain = await listOnTerminal({ NO_COLOR: "1" });
  assert.ok(plain.includes("…") && !plain.includes("\x1b"), plain);
  assert.equal(plain.split("\r\n")[0].length, 72);
});

Deno.test("the executable runs through a symlink, with no PATH, beside a broken deno.json", async () => {
  await using cli = new Cli();
  await Deno.symlink(LOOPS_BIN, `${cli.dir}/first link`);
  await Deno.symlink("first link", `${cli.dir}/loops`);
  for (const name of ["deno.json", "package.json"]) await Deno.writeTextFile(`${cli.dir}/${name}`, "{");
  const env = { ...cli.env, PATH: "/nonexistent" };
  const { stdout } = await new Deno.Command(`${cli.dir}/loops`, {
    args: ["ls", "-j"],
    cwd: cli.dir,
    env,
    clearEnv: true,
  })
    .output();
  assert.equal(new TextDecoder().decode(stdout), "[]\n");
  assert.ok(existsSync(cli.dataDir));
});

Deno.test("run-now --json has the field that scripts for 0.4 read", async () => {
  await using cli = new Cli();
  await cli.create("job", "true", "--every", "1d");
  assert.deepEqual((await cli.json(["run-now", "job"])).runNow, { source: "ad_hoc", advancesLoop: false });
});
