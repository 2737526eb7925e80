import assert from "node:assert/strict";
import { eventually } from "../support/cli.ts";
import { isAlive, Machine } from "../support/machine.ts";
import { BY_HAND, NOW, STUBBORN_TREE, TREE, untilFile } from "./jobs.ts";

Deno.test("after kill -9 a new daemon kills the old tree, abandons its run and accounts for every slot", async () => {
  await using machine = new Machine();
  const job = `echo $LOOPS_SCHEDULED_FOR >> slots; [ -e pids ] && exit; ${STUBBORN_TREE}`;
  const loop = await machine.create("job", job, "--every", "200ms");
  const daemon = await machine.startDaemon();
  const pids = await machine.untilPids(4);
  Deno.kill(daemon, "SIGKILL");
  assert.notEqual(await machine.startDaemon(), daemon);
  await machine.untilRun("job", "abandoned");
  assert.deepEqual(pids.filter(isAlive), []);
  await machine.untilRun("job", "succeeded");
  await machine.text(["daemon", "stop"]);

  const runs = await machine.runs("job");
  const slots = runs.flatMap((run) =>
    Array.from({ length: run.slots ?? 1 }, (_, index) => Date.parse(run.scheduledFor) + index * 200)
  );
  assert.deepEqual(slots, slots.map((_, index) => Date.parse(loop.nextRunAt) + index * 200));
  assert.deepEqual(machine.lines("slots"), runs.filter((run) => run.startedAt).map((run) => run.scheduledFor));
});

Deno.test("the retry of an abandoned run never meets its old process", async () => {
  await using machine = new Machine();
  const job = `exec 9> held; flock -n 9 || exit 1; [ $LOOPS_ATTEMPT = 2 ] && exit; ${STUBBORN_TREE}`;
  await machine.create("job", job, ...NOW, "--attempts", "2", "--retry-delay", "1ms");
  const daemon = await machine.startDaemon();
  await machine.untilPids(4);
  Deno.kill(daemon, "SIGKILL");
  await eventually("the daemon to die", () => !isAlive(daemon));
  assert.partialDeepStrictEqual(await machine.json(["daemon", "status"]), { running: false, stale: true });
  await machine.startDaemon();
  await machine.untilRun("job", "succeeded");
  assert.deepEqual((await machine.runs("job")).map((run) => run.status), ["abandoned", "succeeded"]);
});

Deno.test("a daemon that is frozen past the lease loses no result", async () => {
  await using machine = new Machine();
  await machine.create("job", `echo $$ >> pids; ${untilFile("go")}; echo kept`, ...NOW, "--lease", "1s");
  const daemon = await machine.startDaemon();
  const [pid] = await machine.untilPids(1);
  // Frozen inside a commit, the daemon would keep the test's own writes out, so only reads follow.
  await machine.app();
  Deno.kill(daemon, "SIGSTOP");
  machine.touch("go");
  await eventually("the job to end and its lease to run out", async () => {
    return !isAlive(pid) && Date.parse((await machine.runs("job"))[0].leaseExpiresAt) < Date.now();
  });
  assert.deepEqual(await (await machine.app()).recoverLeases({}), { abandoned: [] });
  Deno.kill(daemon, "SIGCONT");
  await machine.untilRun("job", "succeeded");
  assert.equal(await machine.text(["logs", "job"]), "kept\n");
});

Deno.test("a live run-now is left alone, and a killed one is cleaned up", async () => {
  await using machine = new Machine();
  await machine.create("job", TREE, ...BY_HAND);
  const inline = machine.spawn(["run-now", "job"]);
  const pids = await machine.untilPids(3);
  assert.deepEqual((await machine.json(["tick"])).recovered, []);
  assert.deepEqual(pids.filter(isAlive), pids);
  inline.kill("SIGKILL");
  await inline.output();
  await machine.startDaemon();
  await machine.untilRun("job", "abandoned");
  assert.deepEqual(pids.filter(isAlive), []);
});

Deno.test("four daemons started together leave one", async () => {
  await using machine = new Machine();
  const answers = await Promise.all([1, 2, 3, 4].map(() => machine.json(["daemon", "start"])));
  assert.equal(answers.filter((answer) => answer.started).length, 1);
  const { pid } = await machine.json(["daemon", "status"]);
  assert.deepEqual(answers.map((answer) => answer.pid), [pid, pid, pid, pid]);
  const fifth = await machine.run(["daemon", "run"]);
  assert.equal(fifth.code, 4);
  assert.match(fifth.stderr, new RegExp(`already running \\(pid ${pid}\\)`));
  assert.equal(machine.lines("data/daemon.log").filter((line) => line.includes("Daemon started")).length, 1);
});

Deno.test("20 writers on a new data directory all succeed", async () => {
  await using machine = new Machine();
  await Promise.all(Array.from({ length: 20 }, (_, index) => machine.create(`job-${index}`, "true", ...BY_HAND)));
  assert.equal((await machine.json(["list"])).length, 20);
});
