import assert from "node:assert/strict";
import { eventually } from "../support/cli.ts";
import { checkEverySlot, DAILY, inParallel, isAlive, pidIn, sharedDeployment, shell } from "./deployment.ts";

const JOBS = 2000;
const SLOT_GAP_MS = 5;
const RETRIED = { maxAttempts: 5, retryDelayMs: 0 };

const deployment = sharedDeployment();

async function allRuns(app) {
  const runs = [];
  while (true) {
    const page = await app.listRuns({ limit: 1000, before: runs.at(-1)?.id });
    if (page.runs.length === 0) return runs;
    runs.push(...page.runs);
  }
}

Deno.test("2,000 jobs survive the death of a server, a runner and PostgreSQL", async () => {
  const { cli, cluster, server: steady } = deployment();
  const tenant = await deployment().tenant();
  const { app } = tenant;
  const doomed = await deployment().startServer();
  const [witness, gate] = [`${cli.dir}/witness`, `${cli.dir}/gate`];
  await Deno.writeTextFile(witness, "");
  const starts = () => Deno.readTextFileSync(witness).split("\n").filter(Boolean);
  const target = shell(`echo "$LOOPS_LOOP_NAME $LOOPS_SCHEDULED_FOR $LOOPS_ATTEMPT" >>${witness}; sleep 0.05`);
  const firstAt = Date.now() + 8000;
  await inParallel(JOBS, (index) => {
    const at = new Date(Math.max(firstAt + index * SLOT_GAP_MS, Date.now())).toISOString();
    return app.createLoop({ name: `job-${index}`, schedule: { type: "once", at }, target, ...RETRIED });
  });
  const ticking = { name: "ticker", schedule: { type: "interval", everyMs: 200 }, target, ...RETRIED };
  const { loop: ticker } = await app.createLoop(ticking);
  const waiting = shell(`echo $$ >${gate}.pid; until [ -e ${gate} ]; do sleep 0.1; done; echo finished`);
  await app.createLoop({ name: "straddler", schedule: DAILY, target: waiting, machine: { id: "r3" } });
  await app.runNow({ id: "straddler", mode: "schedule" });

  const flags = ["--command-concurrency", "8"];
  const [r1, r2, r3] = await Promise.all(
    [steady, doomed, doomed].map((server, index) => tenant.startRunner(`r${index + 1}`, { server, flags })),
  );
  const progress = async () => {
    const goal = starts().length + 200;
    await eventually(`${goal} starts`, () => starts().length >= goal);
  };
  const straddler = await pidIn(`${gate}.pid`);
  await progress();
  await doomed.stop("SIGKILL");
  await r2.logged(/The server is away/);
  await deployment().startServer(doomed.port);
  await r2.logged(/The server is back/);
  await r1.stop("SIGKILL");
  await deployment().start(["runner", ...flags], r1.env).logged(/is online/);
  await progress();
  await cluster.halt("immediate");
  assert.ok(starts().length < JOBS, "the faults came too late to matter");
  await Deno.writeTextFile(gate, "");
  await eventually("a job to end during the outage", () => !isAlive(straddler));
  await steady.logged(/The database is away/);
  await cluster.start();
  await steady.logged(/The database is back/);

  const count = (filter) => app.countLoops(filter).then(({ count }) => count, () => undefined);
  await eventually("every job to end", async () => await count({ status: "stopped" }) === JOBS, 180_000);
  await app.pauseLoop({ id: "ticker" });
  await eventually("quiet", async () => (await app.countRuns({ status: "running" })).count === 0);

  const runs = await allRuns(app);
  const attempts = new Map(runs.map((run) => [`${run.loopName} ${run.scheduledFor} ${run.attempt}`, run]));
  const started = new Set(starts());
  assert.equal(started.size, starts().length, "an attempt started twice");
  assert.equal(attempts.size, runs.length, "an attempt was recorded twice");
  for (const start of started) assert.ok(attempts.get(start)?.startedAt, `${start} ran without a record`);
  const successes = [...attempts].filter(([key, { status }]) => key.startsWith("job-") && status === "succeeded");
  assert.equal(new Set(successes.map(([, run]) => run.loopName)).size, JOBS);
  assert.equal(successes.length, JOBS);
  for (const [key] of successes) assert.ok(started.has(key), `${key} is recorded but never ran`);
  for (const run of runs.filter(({ status }) => status === "abandoned")) assert.equal(run.claimedBy, "r1");
  checkEverySlot(ticker, runs.filter(({ loopId }) => loopId === ticker.id));
  assert.partialDeepStrictEqual((await app.getRun({ id: "straddler", showOutput: true })).run, {
    status: "succeeded",
    stdout: "finished\n",
  });
  assert.match(r3.log, /The server is away[^]*The server is back/);
});
