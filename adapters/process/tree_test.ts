import assert from "node:assert/strict";
import { readProcess, readWithPs } from "./process_table.ts";
import { defaultSpawner } from "./spawner.ts";
import { isAlive, startJob, testSpawners, workerArgv } from "./testing/harness.ts";
import { killOrphans } from "./tree.ts";

const env = Deno.env.toObject();

testSpawners("the jobs of a killed worker are found by run id, or by pid and start time", async (spawner, _, kind) => {
  const code = `const script = "trap '' TERM; setsid sleep 60 & echo $!; wait";
    const jobs = [startJob(spawner, script), startJob(spawner, ["env", "-i", "sh", "-c", script])];
    for (const job of jobs) job.child = (await job.pids(1))[0];
    console.log(JSON.stringify(jobs.map((job) => ({ ...job, startTime: job.startTime() }))));
    Deno.kill(Deno.pid, "SIGKILL");`;
  const worker = startJob(spawner, workerArgv(kind, code), { env });
  assert.equal((await worker.outcome).signal, "SIGKILL");
  const [marked, recorded] = JSON.parse(worker.stdout);
  const pids = [marked.pid, marked.child, recorded.pid, recorded.child];
  assert.ok(pids.every(isAlive));
  await killOrphans([{ runId: marked.runId }, recorded], { graceMs: 20 });
  assert.deepEqual(pids.filter(isAlive), []);
});

Deno.test("a reused pid, a pid without a start time and a similar run id are left alone", async () => {
  const job = startJob(defaultSpawner(), ["sleep", "60"]);
  const { pid, runId } = job;
  await killOrphans([
    { runId: "other", pid, startTime: `${job.startTime()}0` },
    { runId: "other", pid, startTime: job.startTime()!.replace(/^[^:]+/, "earlier-boot") },
    { runId: "other", pid },
    { runId: runId.slice(0, -1) },
  ]);
  await killOrphans([]);
  assert.ok(isAlive(pid));
  job.abort();
  await job.outcome;
});

Deno.test("recovery from inside a job spares the caller and its ancestors", async () => {
  const code = `import { killOrphans } from "${import.meta.resolve("./tree.ts")}";
    await killOrphans([{ runId: Deno.env.get("LOOPS_RUN_ID") }]);`;
  const script = `setsid sh -c 'echo $$; exec sleep 60 >&-' & setsid -w "$@" && echo survived`;
  const { LOOPS_RUN_ID: _, ...rest } = env;
  const job = startJob(defaultSpawner(), ["sh", "-c", script, "sh", ...workerArgv("portable", code)], { env: rest });
  assert.deepEqual(await job.outcome, { ending: "exited", exitCode: 0 });
  assert.match(job.stdout, /^\d+\nsurvived\n$/);
  assert.equal(isAlive(parseInt(job.stdout)), false);
});

Deno.test("ps gives the same family as /proc, and a steady start time", () => {
  const [listed] = readWithPs(["-p", String(Deno.pid)]);
  const { parent, group } = readProcess(Deno.pid)!;
  assert.deepEqual([listed.pid, listed.parent, listed.group, listed.alive], [Deno.pid, parent, group, true]);
  assert.match(listed.startTime, /\d\d:\d\d:\d\d \d{4}$/);
  assert.deepEqual(readWithPs(["-A"]).find(({ pid }) => pid === Deno.pid), listed);
});
