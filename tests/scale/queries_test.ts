import assert from "node:assert/strict";
import { put } from "../../core/records.ts";
import { sharedCluster } from "../postgres/support.ts";
import { onBothStores } from "../support/both_stores.ts";

const cluster = sharedCluster();
let database;
Deno.test.beforeAll(async () => void (database = await cluster().createInitializedDatabase()));
const test = onBothStores(() => database);

const LABELS = [["old"], ["old", "few"], ["few"], ["busy"], ["busy"], ["never"]];

/** Early runs go round the first five loops, and later ones belong to the busy two. Every ninth is a part. */
async function history(s) {
  for (const [at, labels] of LABELS.entries()) await s.create({ name: `job-${at}`, labels });
  const loops = await Promise.all(LABELS.map(async (_, at) => (await s.app.getLoop({ id: `job-${at}` })).loop));
  const runs = [];
  for (let n = 0; n < 300; n++) {
    const { id: loopId, name: loopName } = loops[n < 60 ? n % 5 : 3 + n % 2];
    runs.push({
      ...{ id: n.toString(16).padStart(32, "0"), version: 1, loopId, loopName, trigger: "manual", attempt: 1 },
      ...{ status: n % 7 === 0 ? "failed" : "succeeded", scheduledFor: 0, createdAt: 0, updatedAt: 0 },
      ...n % 9 === 8 && { parents: [runs[0].id] },
    });
  }
  assert.deepEqual(await s.store.commit([runs.map((run) => put("runs", run))]), [true]);
  return { loops, newest: runs.filter((run) => !run.parents).reverse() };
}

test("pages and counts of runs match a plain filter, for common, rare and idle labels", async (s) => {
  const { loops, newest } = await history(s);
  const labelsOf = ({ loopId }) => loops.find(({ id }) => id === loopId).labels;
  for (const labels of [[], ["old"], ["few", "old"], ["busy"], ["never"], ["unknown"]]) {
    for (const status of [undefined, "failed", "succeeded"]) {
      for (const loopId of [undefined, loops[1].id]) {
        const filter = { labels, status, loopId };
        const expected = newest.filter((run) =>
          labels.every((label) => labelsOf(run).includes(label)) && run.status === (status ?? run.status) &&
          run.loopId === (loopId ?? run.loopId)
        ).map(({ id }) => id);
        assert.equal(await s.store.runs.count(filter), expected.length, JSON.stringify(filter));
        for (const page of [{ limit: 1 }, { limit: 3, offset: 2 }, { limit: 4, before: expected[1] }, { limit: 500 }]) {
          const from = page.before ? 2 : page.offset ?? 0;
          const ids = (await s.store.runs.list(filter, page)).map(({ id }) => id);
          assert.deepEqual(ids, expected.slice(from, from + page.limit), JSON.stringify([filter, page]));
        }
      }
    }
  }
});

test("pruning finds a loop with one run more than it may keep, and none with exactly as many", async (s) => {
  const { loops, newest } = await history(s);
  const most = Math.max(...loops.map(({ id }) => newest.filter(({ loopId }) => loopId === id).length));
  const pruned = async (keepPerLoop) => (await s.app.pruneHistory({ keepPerLoop, dryRun: true })).history.loopRuns;
  assert.equal(await pruned(most), 0);
  assert.ok(await pruned(most - 1) > 0);
  assert.equal(await pruned(0), newest.length);
});
