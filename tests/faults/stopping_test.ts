import assert from "node:assert/strict";
import { eventually } from "../support/cli.ts";
import { isAlive, Machine } from "../support/machine.ts";
import { BY_HAND, NOW, STUBBORN_TREE, TREE, untilFile } from "./jobs.ts";

Deno.test("a timeout kills a grandchild that ignores TERM and one that called setsid", async () => {
  await using machine = new Machine();
  await machine.create("job", STUBBORN_TREE, ...NOW, "--timeout", "2s");
  await machine.startDaemon();
  const pids = await machine.untilPids(4);
  assert.match((await machine.untilRun("job", "timed_out")).error, /Timed out after 2s/);
  assert.deepEqual(pids.filter(isAlive), []);
});

Deno.test("a timeout of 30 days and an interval of 60 do not fire early", async () => {
  await using machine = new Machine();
  await machine.create("rare", "true", "--every", "60d");
  await machine.startDaemon(["--drain", "30d"]);
  await machine.create("job", "sleep 0.3", ...NOW, "--timeout", "30d", "--idle-timeout", "30d");
  await machine.untilRun("job", "succeeded");
  assert.deepEqual(await machine.runs("rare"), []);
});

for (const verb of ["cancel", "remove"]) {
  Deno.test(`${verb} from another process ends the daemon's job with its tree`, async () => {
    await using machine = new Machine();
    await machine.create("job", TREE, ...NOW, "--attempts", "3");
    await machine.startDaemon();
    const pids = await machine.untilPids(3);
    await machine.text([verb, "job"]);
    await eventually("the tree to die", () => !pids.some(isAlive));
    await machine.text(["daemon", "stop"]);
    assert.deepEqual((await machine.json(["runs"])).map((run) => run.status), verb === "cancel" ? ["cancelled"] : []);
  });
}

Deno.test("replace ends the old tree before the new run starts", async () => {
  await using machine = new Machine();
  await machine.create(
    "job",
    `exec 9> held; flock -n 9 || exit 1; [ -e pids ] && exit; ${TREE}`,
    ...NOW,
    "--overlap",
    "replace",
  );
  await machine.startDaemon();
  await machine.untilPids(3);
  await machine.text(["run-now", "job"]);
  assert.deepEqual((await machine.runs("job")).map((run) => run.status), ["cancelled", "succeeded"]);
});

Deno.test("a daemon that is told to stop claims no more, and lets its job finish", async () => {
  await using machine = new Machine();
  await machine.create("job", `echo $$ >> pids; ${untilFile("go")}`, ...NOW);
  const pid = await machine.startDaemon(["--drain", "2m"]);
  await machine.untilPids(1);
  const stopping = machine.json(["daemon", "stop"]);
  await eventually("the drain", () => machine.lines("data/daemon.log").join().includes("Shutting down"));
  await machine.create("late", "true", ...NOW);
  machine.touch("go");
  assert.deepEqual(await stopping, { wasRunning: true, stopped: true, forced: false, pid, reapedPgids: [] });
  assert.deepEqual((await machine.json(["runs"])).map((run) => [run.loopName, run.status]), [["job", "succeeded"]]);
});

for (const [drain, flags, cause] of [["100ms", [], /drain ran out/], ["2m", ["--force"], /shut down at once/]]) {
  Deno.test(`${flags[0] ?? "the end of the drain"} stops a job that goes on, and records why`, async () => {
    await using machine = new Machine();
    await machine.create("job", TREE, ...NOW);
    await machine.startDaemon(["--drain", drain]);
    const pids = await machine.untilPids(3);
    await machine.text(["daemon", "stop", ...flags]);
    assert.deepEqual(pids.filter(isAlive), []);
    assert.match((await machine.untilRun("job", "abandoned")).error, cause);
  });
}

Deno.test("a daemon starts, shows itself, logs a failure and stops", async () => {
  await using machine = new Machine();
  assert.equal((await machine.json(["daemon", "stop"])).wasRunning, false);
  const pid = await machine.startDaemon();
  assert.deepEqual(await machine.json(["daemon", "start"]), { started: false, alreadyRunning: true, pid });
  await machine.create("job", "exit 7", ...BY_HAND);
  await machine.text(["run-now", "job", "--schedule"]);
  await machine.untilRun("job", "failed");
  assert.partialDeepStrictEqual(await machine.json(["daemon", "status"]), { running: true, pid, runs: { failed: 1 } });
  await machine.text(["daemon", "stop"]);
  assert.partialDeepStrictEqual(await machine.json(["daemon", "status"]), { running: false, stale: false });
  assert.match(await machine.text(["daemon", "logs"]), /Daemon started.*job: exit 7.*Daemon stopped/s);
});
