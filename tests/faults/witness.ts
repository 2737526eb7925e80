import assert from "node:assert/strict";
import { readProcesses, readRunId } from "../../adapters/process/process_table.ts";
import { checkEverySlot, inParallel, shell } from "../server/deployment.ts";
import { eventually } from "../support/cli.ts";

const every = (everyMs: number) => ({ type: "interval", everyMs });
const RETRIED = { maxAttempts: 3, retryDelayMs: 0 };

/** A steady load whose jobs each write a file of their own, so that history can be compared with what happened. */
export class Witnesses {
  readonly #app;
  readonly #dir: string;
  readonly #loops = [];

  constructor(app, scratchDir: string) {
    this.#app = app;
    this.#dir = Deno.makeTempDirSync({ dir: scratchDir });
    Deno.mkdirSync(`${this.#dir}/runs`);
  }

  /** How many jobs have started. */
  get starts(): number {
    return [...Deno.readDirSync(`${this.#dir}/runs`)].length;
  }

  async start(): Promise<void> {
    const steps = [
      { id: "first", target: this.#job("true"), attempts: 3, retryDelay: "1ms" },
      { id: "second", target: this.#job("true"), dependsOn: ["first"] },
    ];
    const { workflow } = await this.#app.createWorkflow({ name: "pair", steps });
    const definitions = [
      { name: "quick", schedule: every(200), target: this.#job("true"), overlap: "allow" },
      { name: "alone", schedule: every(300), target: this.#job("sleep 0.5", { alone: true }), ...RETRIED },
      { name: "queued", schedule: every(500), target: this.#job("sleep 0.2", { alone: true }), overlap: "queue" },
      { name: "flaky", schedule: every(700), target: this.#job("[ $LOOPS_ATTEMPT -gt 1 ]"), ...RETRIED },
      { name: "flow", schedule: every(900), target: { type: "workflow", workflowId: workflow.id } },
    ];
    for (const definition of definitions) this.#loops.push((await this.#app.createLoop(definition)).loop);
  }

  /** Waits for more jobs to start. */
  async progress(count = 3, deadlineMs?: number): Promise<void> {
    const goal = this.starts + count;
    await eventually(`${count} more jobs to start`, () => this.starts >= goal, deadlineMs);
  }

  /** Ends the load, compares history with the files, and counts the runs by status. */
  async check(): Promise<Record<string, number>> {
    const app = this.#app;
    for (const { id } of this.#loops) await app.pauseLoop({ id });
    await eventually("every run to end", async () => (await app.countRuns({ status: "running" })).count === 0);
    const runs = [];
    for (let page; (page = await app.listRuns({ limit: 1000, before: runs.at(-1)?.id })).runs.length > 0;) {
      runs.push(...page.runs);
    }
    for (const loop of this.#loops) checkEverySlot(loop, runs.filter(({ loopId }) => loopId === loop.id));
    const attempts = new Set(runs.map((run) => `${run.loopId} ${run.scheduledFor} ${run.attempt}`));
    assert.equal(attempts.size, runs.length, "an attempt was recorded twice");

    const witnessed = new Set([...Deno.readDirSync(`${this.#dir}/runs`)].map(({ name }) => name));
    const ran = runs.filter((run) => run.loopName !== "flow" && ["succeeded", "failed"].includes(run.status));
    for (const { id } of ran) assert.ok(witnessed.has(id), `run ${id} is recorded but never ran`);
    const [ids, statuses] = [[...witnessed], []];
    await inParallel(ids.length, async (index) => statuses.push(await this.#compare(ids[index])));
    const left = readProcesses().filter(({ pid, alive }) => alive && witnessed.has(readRunId(pid)));
    assert.deepEqual(left, [], "a job outlived its run");

    const count = (list, status) => list.filter((found) => found === status).length;
    return {
      records: runs.length,
      witnesses: ids.length,
      succeeded: count(statuses, "succeeded"),
      failed: count(statuses, "failed"),
      abandoned: count(statuses, "abandoned"),
      abandonedUnstarted: runs.filter(({ id, status }) => status === "abandoned" && !witnessed.has(id)).length,
    };
  }

  /** With `alone`, the job holds a lock, so that it notices another of its loop. */
  #job(work: string, { alone = false } = {}) {
    const lock = `exec 9>$LOOPS_LOOP_NAME.lock; flock -n 9 || echo overlap >>$file;`;
    const command = `file=runs/$LOOPS_RUN_ID; echo "start $LOOPS_LOOP_NAME $LOOPS_SCHEDULED_FOR $LOOPS_ATTEMPT" >>$file;
      ${alone ? lock : ""} echo $LOOPS_RUN_ID; ${work}; code=$?; echo "end $code" >>$file; exit $code`;
    return { ...shell(command), cwd: this.#dir };
  }

  async #compare(id: string): Promise<string> {
    const { run } = await this.#app.getRun({ id, showOutput: true });
    const seen = Deno.readTextFileSync(`${this.#dir}/runs/${id}`);
    const start = `start ${run.loopName} ${run.scheduledFor} ${run.attempt}\n`;
    const facts = `${JSON.stringify(run)} wrote ${JSON.stringify(seen)}`;
    if (run.status === "abandoned") {
      // It may have been killed at any point, or have ended just before its worker died.
      assert.ok([0, 1].some((code) => `${start}end ${code}\n`.startsWith(seen)), facts);
    } else {
      assert.equal(seen, `${start}end ${run.exitCode}\n`, facts);
      assert.deepEqual([run.status, run.stdout], [run.exitCode === 0 ? "succeeded" : "failed", `${id}\n`], facts);
    }
    return run.status;
  }
}
