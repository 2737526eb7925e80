/** `node drain.mjs PEER DSN JOBS shell|nothing` queues jobs in a peer, and prints how many ms it takes to finish them. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import process from "node:process";
import { Logger, makeWorkerUtils, run } from "graphile-worker";
import { PgBoss } from "pg-boss";

const [peer, connectionString, count, work] = process.argv.slice(2);
const jobs = Array.from({ length: Number(count) }, () => ({ command: "true" }));
/** As many as a Loops runner takes at once. */
const BATCH = 256;

/** What Loops does for each job: a session of its own, and both streams captured. */
async function perform({ command }) {
  if (work === "nothing") return;
  const child = spawn("/bin/sh", ["-c", command], { detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => output.push(chunk));
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`Exit ${code}: ${output.join("")}`);
}

/** Tuned as its page on performance advises: a local queue, and completions in batches. */
async function graphileWorker() {
  const logger = new Logger(() => () => {});
  const utils = await makeWorkerUtils({ connectionString, logger });
  await utils.migrate();
  await utils.addJobs(jobs.map((payload) => ({ identifier: "job", payload })));
  await utils.withPgClient((client) => client.query("ANALYZE"));
  const worker = { concurrentJobs: 24, maxPoolSize: 25, localQueue: { size: 500 }, completeJobBatchDelay: 0 };
  const done = Promise.withResolvers();
  let left = jobs.length;
  const job = (payload) => perform(payload).then(() => --left === 0 && done.resolve(), done.reject);
  const startedAt = performance.now();
  await run({ connectionString, logger, taskList: { job }, preset: { worker: { ...worker, failJobBatchDelay: 0 } } });
  await done.promise;
  const unfinished = (client) => client.query("SELECT 1 FROM graphile_worker.jobs LIMIT 1");
  while ((await utils.withPgClient(unfinished)).rowCount > 0);
  return performance.now() - startedAt;
}

/** Tuned as its page on workers advises: batches, several workers, and no pause while batches come back full. */
async function pgBoss() {
  const boss = new PgBoss(connectionString);
  await boss.start();
  await boss.createQueue("job");
  await boss.insert("job", jobs.map((data) => ({ data })));
  await boss.getDb().executeSql("ANALYZE");
  const done = Promise.withResolvers();
  let left = jobs.length;
  const options = { batchSize: BATCH, localConcurrency: 2, burstWhenBatchFull: true, pollingIntervalSeconds: 0.5 };
  const startedAt = performance.now();
  await boss.work("job", options, async (batch) => {
    await Promise.all(batch.map(({ data }) => perform(data))).catch(done.reject);
    if ((left -= batch.length) === 0) done.resolve();
  });
  await done.promise;
  const unfinished = "SELECT 1 FROM pgboss.job WHERE state <> 'completed' LIMIT 1";
  while ((await boss.getDb().executeSql(unfinished)).rows.length > 0);
  return performance.now() - startedAt;
}

console.log(await { "graphile-worker": graphileWorker, "pg-boss": pgBoss }[peer]());
process.exit(0);
