import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { openEmbedded } from "../../adapters/embedded/open.ts";
import { Machine, processStatus } from "../support/machine.ts";
import { BY_HAND, NOW, untilFile } from "./jobs.ts";

const MIB = 1024 * 1024;

Deno.test("binary output comes back byte for byte", async () => {
  await using machine = new Machine();
  const bytes = createHash("shake256", { outputLength: 3 * MIB }).update("seed").digest();
  Deno.writeFileSync(`${machine.dir}/bytes`, bytes);
  await machine.create("job", "cat bytes", ...NOW);
  await machine.startDaemon();
  await machine.untilRun("job", "succeeded");
  assert.ok(bytes.equals((await machine.run(["logs", "job"])).bytes));
});

Deno.test("500 MB of output leaves memory flat, and keeps its head and tail", async () => {
  await using machine = new Machine();
  const daemon = await machine.startDaemon();
  const peakMbAfter = async (name: string, bytes: number) => {
    await machine.create(name, `echo first; head -c ${bytes - 11} /dev/zero; echo last`, ...NOW);
    assert.equal((await machine.untilRun(name, "succeeded")).stdoutBytes, bytes);
    return Number(processStatus(daemon, "VmHWM")) / 1024;
  };
  const [smallMb, largeMb] = [await peakMbAfter("small", 50e6), await peakMbAfter("large", 500e6)];
  assert.ok(largeMb - smallMb < 150, `the peak grew from ${smallMb} to ${largeMb} MB`);
  const { bytes, stdout, stderr } = await machine.run(["logs", "large"]);
  assert.ok(stdout.startsWith("first\n") && stdout.endsWith("last\n"));
  assert.ok(Math.abs(bytes.length - 10 * MIB) < MIB, `${bytes.length} bytes were kept`);
  assert.equal(stderr, `[loops: ${500e6 - bytes.length} bytes omitted]\n`);
});

Deno.test("logs -f prints as the job does, and scrubs a secret that comes in two pieces", async () => {
  await using machine = new Machine();
  const job = `printf 'one\\n%.8s' $MY_TOKEN; ${untilFile("go")}; echo "\${MY_TOKEN#????????} two"`;
  await machine.create("job", job, ...NOW);
  await machine.startDaemon([], { env: { MY_TOKEN: "headpart-tailpart" } });
  await machine.untilRun("job", "running");
  const follower = machine.spawn(["logs", "job", "-f"]);
  let printed = "";
  for await (const text of follower.stdout.pipeThrough(new TextDecoderStream())) {
    if ((printed += text).startsWith("one\n")) machine.touch("go");
  }
  assert.deepEqual([await new Response(follower.stderr).text(), (await follower.status).code], ["", 0]);
  assert.match(printed, /^one\n\[\w+\] two\n$/);
  for (const file of ["loops.sqlite", "loops.sqlite-wal"]) {
    assert.ok(!Buffer.from(Deno.readFileSync(`${machine.dataDir}/${file}`)).includes("headpart"), file);
  }
});

Deno.test("a job gets its creator's directory and PATH, and its env file as it is now", async () => {
  await using machine = new Machine();
  const cwd = `${machine.dir}/project`;
  Deno.mkdirSync(`${cwd}/tools`, { recursive: true });
  Deno.writeTextFileSync(`${cwd}/tools/dump`, "#!/bin/sh\necho CWD=$(pwd -P); exec env\n", { mode: 0o755 });
  Deno.writeTextFileSync(`${cwd}/.env`, "FILE=old\n");
  const flags = ["--cmd", "dump > ../seen", "--env", "OWN=1", "--env-file", ".env", ...NOW];
  const loop = await machine.json(["create", "command", "job", ...flags], {
    cwd,
    env: { PATH: `${cwd}/tools:/usr/bin:/bin` },
  });
  Deno.writeTextFileSync(`${cwd}/.env`, "FILE=new\r\n");
  await machine.startDaemon([], { env: { INHERITED: "yes", LOOPS_AUTHORITY: "embedded" } });
  const run = await machine.untilRun("job", "succeeded");
  const seen = Object.fromEntries(machine.lines("seen").map((line) => line.split("=")));
  assert.equal(seen.LOOPS_AUTHORITY, undefined);
  assert.partialDeepStrictEqual(seen, { CWD: cwd, OWN: "1", FILE: "new", INHERITED: "yes", LOOPS_ATTEMPT: "1" });
  assert.partialDeepStrictEqual(seen, {
    LOOPS_LOOP_ID: loop.id,
    LOOPS_RUN_ID: run.id,
    LOOPS_SCHEDULED_FOR: run.scheduledFor,
  });
});

Deno.test("a job gets none of its worker's keys or DSNs", async () => {
  await using machine = new Machine();
  await machine.create("job", "env > seen", ...BY_HAND);
  // The daemon refuses to start with these, but a program that embeds Loops may have them.
  const names = ["API_KEY", "API_SIGNING_KEY", "DATABASE_URL", "AUTH_DATABASE_URL", "MIGRATOR_DATABASE_URL"];
  const env = { OTHER: "dummy", ...Object.fromEntries(names.map((name) => [`HASNA_LOOPS_${name}`, "dummy"])) };
  const embedded = await openEmbedded({ dataDir: machine.dataDir, env, warn: assert.fail });
  await embedded.app.runNow({ id: "job", mode: "execute" }).finally(embedded.close);
  assert.deepEqual(machine.lines("seen").filter((line) => line.endsWith("=dummy")), ["OTHER=dummy"]);
});
