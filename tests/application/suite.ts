import assert from "node:assert/strict";
import type { LoopsApplication } from "../../core/application.ts";
import { eventually } from "../support/cli.ts";

/** Makes an empty authority with a worker behind it, which schedules and runs real processes. */
export type ApplicationFactory = () => Promise<{ app: LoopsApplication; close(): Promise<void> }>;

type Cases = Record<string, (app: LoopsApplication) => Promise<void>>;

const JOB = { id: "job" };
const WAIT_MS = 60_000;
const DAILY = { type: "interval", everyMs: 86_400_000 };
const shell = (command: string, fields = {}) => ({ type: "command", shell: true, command, ...fields });

async function create(app: LoopsApplication, command: string, fields = {}) {
  return (await app.createLoop({ name: "job", schedule: DAILY, target: shell(command), ...fields })).loop;
}

const queueRun = async (app: LoopsApplication) => (await app.runNow({ ...JOB, mode: "schedule" })).run;
const ended = async (app: LoopsApplication, id: string) =>
  (await app.getRun({ id, waitMs: WAIT_MS, showOutput: true })).run;

const OUTCOMES: Cases = {
  async "execute returns each kind of finished run"(app) {
    const outcomes = [
      [{ target: shell("true") }, { status: "succeeded", exitCode: 0 }],
      [{ target: shell("exit 3") }, { status: "failed", exitCode: 3 }],
      [{ target: shell("exit 75") }, { status: "skipped", reason: "deferred" }],
      [{ when: "false" }, { status: "skipped", reason: "condition" }],
      [{ target: shell("sleep 600", { timeoutMs: 50 }) }, { status: "timed_out" }],
      [{ target: { type: "command", command: "no-such-program" } }, { status: "failed" }],
    ];
    for (const [index, [fields, expected]] of outcomes.entries()) {
      const { id } = await create(app, "true", { name: `job-${index}`, ...fields });
      assert.partialDeepStrictEqual((await app.runNow({ id, mode: "execute" })).run, {
        trigger: "manual",
        ...expected,
      });
    }
  },

  async "a one-off runs on its schedule, and is retried"(app) {
    const schedule = { type: "once", at: new Date().toISOString() };
    await create(app, 'test "$LOOPS_ATTEMPT" = 2', { schedule, maxAttempts: 3, retryDelayMs: 0 });
    await eventually("the loop to stop", async () => (await app.getLoop(JOB)).loop.status === "stopped");
    const { runs } = await app.listRuns({ loopId: "job" });
    assert.deepEqual(runs.map((run) => [run.attempt, run.status]), [[2, "succeeded"], [1, "failed"]]);
    assert.match((await app.explainLoop(JOB)).reasons.join(), /last run succeeded/);
  },

  async "output is exact, withheld unless asked for, and scrubbed"(app) {
    const env = { MY_TOKEN: "hunter2-hunter2" };
    const target = shell(String.raw`printf 'a\000\377'; echo "$MY_TOKEN" >&2`, { env });
    const loop = await create(app, "", { target });
    const run = await ended(app, (await queueRun(app)).id);
    assert.match(run.stderr, /redacted|scrubbed/i);
    const page = await app.readOutput({ id: run.id });
    const stdout = page.chunks.filter(({ stream }) => stream === "stdout");
    assert.deepEqual(stdout.flatMap(({ base64 }) => [...Uint8Array.fromBase64(base64)]), [97, 0, 255]);
    assert.equal((await app.getRun({ id: run.id })).run.stdout, "[redacted 3 chars]");
    assert.ok(!JSON.stringify([loop, run]).includes(env.MY_TOKEN));
  },

  async "a running job can be followed and cancelled"(app) {
    await create(app, "echo up; sleep 600");
    const { id } = await queueRun(app);
    assert.partialDeepStrictEqual(await app.readOutput({ id, waitMs: WAIT_MS }), { nextOffset: 3, complete: false });
    await assert.rejects(app.runNow({ ...JOB, mode: "execute" }), { code: "LOOP_BUSY" });
    await app.cancelRuns({ id, reason: "enough" });
    assert.partialDeepStrictEqual(await ended(app, id), {
      status: "cancelled",
      error: "Cancelled: enough",
      stdout: "up\n",
    });
    await assert.rejects(app.cancelRuns({ id }), { code: "RUN_NOT_RUNNING" });
  },

  async "a receipt is completed from its run, and outlives it"(app) {
    const loop = await create(app, "echo done");
    const run = await ended(app, (await queueRun(app)).id);
    const { receipt } = await app.writeReceipt({ run_id: run.id, task_ids: ["t-1"] });
    assert.partialDeepStrictEqual(receipt, {
      loop_id: loop.id,
      status: "succeeded",
      summary: { stdout_excerpt: "done\n" },
    });
    assert.equal((await app.pruneHistory({ keepPerLoop: 0 })).history.loopRuns, 1);
    assert.deepEqual(await app.getReceipt({ runId: run.id }), { receipt });
    assert.deepEqual(await app.listReceipts({ taskId: "t-1" }), { receipts: [receipt] });
  },
};

const DEFINITIONS: Cases = {
  async "a loop goes through its whole life under an awkward name"(app) {
    const id = "a/b ?#%é";
    const loop = await create(app, "true", { name: id, labels: ["DB"], keep: 5 });
    assert.deepEqual([await app.getLoop({ id }), await app.listLoops({ labels: ["db"] })], [{ loop }, {
      loops: [loop],
    }]);
    const edited = (await app.updateLoop({ id, keep: null, overlap: "queue" })).loop;
    assert.deepEqual([edited.keep, edited.overlap, edited.nextRunAt], [undefined, "queue", loop.nextRunAt]);
    assert.deepEqual((await app.labelLoop({ id, mode: "add", labels: ["prod"] })).loop.labels, ["db", "prod"]);
    const statuses = [];
    for (const verb of ["pause", "resume", "archive", "unarchive", "stop"]) {
      statuses.push((await app[`${verb}Loop`]({ id })).loop.status);
    }
    assert.deepEqual(statuses, ["paused", "active", "paused", "active", "stopped"]);
    await app.renameLoop({ id, name: "job" });
    assert.deepEqual([await app.deleteLoop(JOB), await app.countLoops({})], [{ deleted: true }, { count: 0 }]);
  },

  async "bad input stores nothing and names the cause"(app) {
    const cron = (expression: string, timezone = "UTC") => ({ schedule: { type: "cron", expression, timezone } });
    const refusals = [
      [cron("1,,2 * * * *"), /1,,2/],
      [cron("0 0 30 2 *"), /never/],
      [cron("@daily", "Mars/Base"), /Mars\/Base/],
      [{ schedule: { type: "once", at: "2099-02-30T00:00:00Z" } }, /2099-02-30/],
      [{ name: " " }, /name: must not be empty/],
      [{ overlap: "maybe" }, /overlap/],
      [{ retries: 3 }, /retries/],
    ];
    for (const [fields, message] of refusals) {
      await assert.rejects(create(app, "true", fields), { name: "LoopsError", code: "VALIDATION_ERROR", message });
    }
    assert.deepEqual(await app.countLoops({ includeArchived: true }), { count: 0 });
  },

  async "absence and conflict are typed errors"(app) {
    await create(app, "true");
    await assert.rejects(create(app, "true"), { code: "NAME_TAKEN", exitStatus: 4 });
    await assert.rejects(app.getLoop({ id: "jbo" }), {
      code: "LOOP_NOT_FOUND",
      exitStatus: 3,
      message: /did you mean "job"/,
    });
    await assert.rejects(app.getRun(JOB), { code: "RUN_NOT_FOUND" });
    await assert.rejects(app.getReceipt({ runId: "none" }), { code: "RUN_RECEIPT_NOT_FOUND" });
    await app.archiveLoop(JOB);
    await assert.rejects(queueRun(app), { code: "LOOP_ARCHIVED" });
  },

  async "a repeated request gets the first answer"(app) {
    const call = () =>
      app.createLoop({ name: "job", schedule: DAILY, target: shell("true") }, { requestId: "request-1" });
    assert.deepEqual(await call(), await call());
  },
};

/** Registers what every way of reaching the application must give: the same outcomes and the same errors. */
export function applicationSuite(label: string, factory: ApplicationFactory, { except = [] as string[] } = {}): void {
  for (const [name, body] of Object.entries({ ...OUTCOMES, ...DEFINITIONS })) {
    if (except.includes(name)) continue;
    Deno.test(`${label} application: ${name}`, async () => {
      const opened = await factory();
      try {
        await body(opened.app);
      } finally {
        await opened.close();
      }
    });
  }
}
