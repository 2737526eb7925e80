import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { openEmbedded } from "../../adapters/embedded/open.ts";
import { Cli } from "../support/cli.ts";

const names = (loops) => loops.map(({ name }) => name);

Deno.test("create stores every flag, with the creator's directory, PATH and zone", async () => {
  await using cli = new Cli();
  await Deno.mkdir(`${cli.dir}/sub`);
  await Deno.writeTextFile(`${cli.dir}/a.env`, "A=1\n");
  const flags = "--catch-up ALL --catch-up-limit 7 --overlap Queue --attempts 3 --retry-delay 5s --lease 10m " +
    "--jitter 1m --expires-at 2099-01-01 --expires-after-runs 4 --breaker off --keep 9 --when true -d text " +
    "--label A,b --label c --timeout off --idle-timeout 1h30m --env K=a=b --env-file a.env --cwd ./sub " +
    "--preflight-each-run --runs-on gpu --machine m1 --cmd true --cron @daily";
  const loop = await cli.json(["create", "command", "all", ...flags.split(" ")], { env: { TZ: "Asia/Tokyo" } });
  assert.partialDeepStrictEqual(loop, {
    schedule: { type: "cron", expression: "@daily", timezone: "Asia/Tokyo" },
    catchUp: "all",
    catchUpLimit: 7,
    overlap: "queue",
    maxAttempts: 3,
    retryDelayMs: 5000,
    leaseMs: 600_000,
    jitterMs: 60_000,
    expiresAt: "2098-12-31T15:00:00.000Z",
    expiresAfterRuns: 4,
    breaker: "off",
    keep: 9,
    when: "true",
    description: "text",
    labels: ["a", "b", "c"],
    runsOn: ["gpu"],
    machine: { id: "m1" },
  });
  assert.deepEqual(loop.target, {
    type: "command",
    command: "true",
    shell: true,
    cwd: `${cli.dir}/sub`,
    path: cli.env.PATH,
    env: { K: "[redacted]" },
    envFile: `${cli.dir}/a.env`,
    timeoutMs: null,
    idleTimeoutMs: 5_400_000,
    preflight: { beforeRun: true },
  });
  assert.deepEqual(await cli.json(["show", loop.id.slice(0, 16)]), loop);
  assert.match(await cli.text(["show", "all"]), /Schedule +at 00:00.*\(Asia\/Tokyo\)\n[^]*Timeout +none\n/);
});

Deno.test("create says when the loop runs, in local time, and warns that no daemon will run it", async () => {
  await using cli = new Cli();
  const args = ["create", "command", "a", "--at", "2099-03-01 09:00", "--tz", "Europe/Berlin", "--cmd", "true"];
  const { stdout, stderr } = await cli.run(args, { env: { TZ: "Asia/Tokyo" } });
  assert.match(stdout, /^Created "a" \([0-9a-f]{16}\)\nSchedule +once\nNext run +2099-03-01 17:00:00 \(in \d+d/);
  assert.match(stderr, /^warning: No daemon is running/);
  await cli.text(["pause", "a"]);
  assert.match((await cli.run(["resume", "a", "-j"])).stderr, /No daemon/);
  assert.match((await cli.run(["run-now", "a", "--schedule", "-j"])).stderr, /No daemon/);
});

Deno.test("--preflight refuses a program that cannot start", async () => {
  await using cli = new Cli();
  const flags = ["--dynamic", "--min-interval", "5s", "--no-shell", "--preflight"];
  const refused = await cli.run(["create", "command", "a", "--cmd", "no-such-program", ...flags]);
  assert.equal(refused.code, 64);
  assert.match(refused.stderr, /no-such-program/);
  const { loop, preflight } = await cli.create("a", "true", ...flags);
  assert.deepEqual([loop.schedule, preflight], [{ type: "dynamic", minIntervalMs: 5000 }, { command: "true" }]);
});

Deno.test("edit changes only what it is given", async () => {
  await using cli = new Cli();
  const flags = "--cron @daily --tz Asia/Tokyo --jitter 1m --env A=1 --env B=2 --attempts 2".split(" ");
  const before = await cli.create("a", "true", ...flags);
  const after = await cli.json(["edit", "a", "--cron", "@hourly", "--jitter", "none", "--unset-env", "A"], {
    cwd: "/",
  });
  assert.deepEqual(after.schedule, { ...before.schedule, expression: "@hourly" });
  assert.deepEqual(after.target, { ...before.target, env: { B: "[redacted]" } });
  assert.deepEqual([after.id, after.maxAttempts, after.jitterMs], [before.id, 2, undefined]);
  assert.equal((await cli.json(["edit", "a", "--tz", "UTC"])).schedule.timezone, "UTC");
});

Deno.test("a loop goes through its whole life", async () => {
  await using cli = new Cli();
  const { id } = await cli.create("a", "true", "--every", "1h", "--fixed-delay");
  for (const [verb, status] of [["pause", "paused"], ["resume", "active"], ["stop", "stopped"]]) {
    assert.equal((await cli.json([verb, "a"])).status, status);
    assert.deepEqual(names(await cli.json(["ls", "--status", status.toUpperCase()])), ["a"]);
  }
  assert.match(await cli.text(["why", "a"]), /^a: 1h after each run ends\n[^]*It is stopped/);
  const steps = [[["set", "a", "x,y"], "x,y"], [["add", "a", "z", "w"], "x,y,z,w"], [["remove", "a", "x"], "y,z,w"]];
  for (const [args, labels] of steps) assert.equal((await cli.json(["labels", ...args])).labels.join(), labels);
  assert.deepEqual(await cli.json(["list", "--label", "y", "--label", "x"]), []);
  assert.deepEqual((await cli.json(["labels", "clear", "a"])).labels, []);
  assert.partialDeepStrictEqual(await cli.json(["rename", "a", "b"]), {
    changed: true,
    id,
    oldName: "a",
    newName: "b",
  });
  await cli.text(["archive", "b"]);
  assert.deepEqual([await cli.json(["list"]), names(await cli.json(["list", "--archived"]))], [[], ["b"]]);
  assert.equal((await cli.run(["pause", "b"])).code, 4);
  assert.equal((await cli.json(["restore", "b"])).archivedAt, undefined);
  assert.deepEqual(await cli.json(["rm", "b"]), { removed: true });
  assert.equal((await cli.run(["show", id])).code, 3);
});

Deno.test("long lists page, keep the store's order, arrive whole and survive a reader that leaves", async () => {
  await using cli = new Cli();
  const embedded = await openEmbedded({ dataDir: cli.dataDir, env: {}, warn: assert.fail });
  const { app } = embedded;
  await Promise.all(Array.from({ length: 1100 }, async (_, index) => {
    const schedule = { type: "interval", everyMs: 3_600_000 * (1 + index * 7 % 13) };
    const { loop } = await app.createLoop({
      name: `n${index}`,
      schedule,
      target: { type: "command", command: "true" },
    });
    await app.runNow({ id: loop.id, mode: "schedule" });
    if (index % 50 < 2) await app[index % 50 ? "pauseLoop" : "stopLoop"]({ id: loop.id });
  }));
  const pages = await Promise.all([0, 1000].map((offset) => app.listLoops({ limit: 1000, offset })));
  const expected = names(pages.flatMap(({ loops }) => loops));
  await embedded.close();

  assert.deepEqual(names(await cli.json(["list"])), expected);
  assert.deepEqual(names(await cli.json(["list", "--limit", "1050"])), expected.slice(0, 1050));
  const lines = (await cli.text(["list"])).trimEnd().split("\n");
  assert.deepEqual([lines.length, lines.at(-1)], [102, "1000 more; show them with --limit 1100"]);
  assert.equal(new Set((await cli.json(["runs", "--limit", "1050"])).map(({ id }) => id)).size, 1050);

  const child = cli.spawn(["list", "--json"]);
  await child.stdout.cancel();
  assert.deepEqual([await new Response(child.stderr).text(), (await child.status).code], ["", 0]);
});

Deno.test("schedule preview lists instants without a store", async () => {
  await using cli = new Cli();
  const args = ["schedule", "preview", "--cron", "30 2 * * *", "--tz", "America/New_York", "--from", "2027-03-13"];
  assert.deepEqual(await cli.json([...args, "--count", "2"]), ["2027-03-13T07:30:00.000Z", "2027-03-14T07:00:00.000Z"]);
  assert.match(await cli.text(args), /at 02:30[^]*\nSun 2027-03-14 03:00:00 -04:00/);
  assert.deepEqual(
    await cli.json(["schedule", "preview", "--every", "90m", "--from", "2030-01-01T00:00Z", "--count", "1"]),
    ["2030-01-01T01:30:00.000Z"],
  );
  assert.ok(!existsSync(cli.dataDir));
});
