import { openPostgres } from "../../adapters/store/postgres/open.ts";
import { openSqliteStore } from "../../adapters/store/sqlite/open.ts";
import type { LoopsApplication } from "../../core/application.ts";
import { newId } from "../../core/ids.ts";
import type { Store } from "../../core/ports.ts";
import { put } from "../../core/records.ts";
import { as } from "../postgres/support.ts";
import { DAILY, Deployment, shell } from "../server/deployment.ts";
import { Machine } from "../support/machine.ts";
import { launchChromium, openTab, serveUi, signIn } from "../web/browser.ts";
import { elapsedMs, type Figure, median, percentile } from "./measure.ts";

const LOOPS = 10_000;
const RUNS_EACH = 100;
const HOUR_MS = 3_600_000;
const ROUNDS = 7;
const LINES = 30;

/** Hourly loops with their history, written straight to the store. One in a hundred is failing. */
async function fill(app: LoopsApplication, store: Store): Promise<void> {
  const schedule = { type: "cron", expression: "0 * * * *", timezone: "Europe/Berlin" };
  const [model] = await store.get("loops", [
    (await app.createLoop({ name: "model", schedule, target: shell("true") })).loop.id,
  ]);
  await app.deleteLoop({ id: "model" });
  const now = Date.now();
  const loops = Array.from({ length: LOOPS }, (_, index) => ({
    ...model,
    id: newId(now),
    name: `job-${index}`,
    // Far enough off that no scheduler starts 10,000 runs meanwhile.
    nextRunAt: model.nextRunAt + HOUR_MS,
    failuresInRow: Number(index % 100 === 99),
  }));
  await store.commit([loops.map((loop) => put("loops", loop))]);
  for (let age = RUNS_EACH; age > 0; age--) {
    const at = now - age * HOUR_MS;
    const times = {
      scheduledFor: at,
      createdAt: at,
      startedAt: at,
      finishedAt: at + 5,
      updatedAt: at + 5,
      durationMs: 5,
    };
    const runOf = ({ id: loopId, name: loopName, failuresInRow }) => {
      const status = failuresInRow && age === 1 ? "failed" : "succeeded";
      return put("runs", {
        id: newId(at),
        version: 1,
        loopId,
        loopName,
        trigger: "schedule",
        attempt: 1,
        status,
        ...times,
      });
    };
    const [won] = await store.commit([loops.map(runOf)]);
    if (!won) throw new Error("Cannot write the history");
  }
}

/** From the start of a page load to the frame that follows the first row, by the page's own clock. */
async function loadMs(tab, selector: string): Promise<number> {
  await tab.reload({ waitUntil: "commit" });
  return await tab.evaluate((selector) =>
    new Promise((resolve) => {
      const look = () =>
        requestAnimationFrame(document.querySelector(selector) ? () => resolve(performance.now()) : look);
      look();
    }), selector);
}

/** From a job's write to the frame that shows it. Each line holds the time of its writing. */
async function lineDelaysMs(tab, app: LoopsApplication, dir: string): Promise<number[]> {
  const command =
    `until [ -e ${dir}/go ]; do sleep 0.1; done; for n in $(seq ${LINES}); do date +%s%3N; sleep 0.31; done`;
  await app.createLoop({ name: "talker", schedule: DAILY, target: shell(command) });
  await tab.visit(`runs/${(await app.runNow({ id: "talker", mode: "schedule" })).run.id}`);
  await tab.see("Running", ".pill");
  await tab.see("Waiting for output");
  const delays = tab.evaluate((count) =>
    new Promise((resolve) => {
      const seen = [];
      new MutationObserver(() =>
        requestAnimationFrame(() => {
          const fresh = [...document.querySelectorAll(".log .stdout")].slice(seen.length);
          if (seen.push(...fresh.map((line) => Date.now() - Number(line.textContent))) === count) resolve(seen);
        })
      ).observe(document.querySelector(".log"), { childList: true });
    }), LINES);
  Deno.writeTextFileSync(`${dir}/go`, "");
  return await delays;
}

async function measure(authority: string, tab, app: LoopsApplication, dir: string): Promise<Figure[]> {
  const figures: Figure[] = [];
  const pages = [["overview", "loops", "getOverview", ".strip a.bad"], [
    "timeline",
    "timeline",
    "getTimeline",
    ".track a",
  ]];
  await tab.see("job-");
  for (const [page, path, capability, selector] of pages) {
    await tab.visit(path);
    const [loads, calls] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      loads.push(await loadMs(tab, selector));
      calls.push(await elapsedMs(() => app[capability]({})));
    }
    const name = `${page} ready, ${LOOPS} loops and ${LOOPS * RUNS_EACH} runs, ${authority}`;
    figures.push({
      name,
      value: median(loads),
      unit: " ms",
      atMost: 500,
      detail: `the call: ${median(calls).toFixed(0)} ms`,
    });
  }
  const delays = await lineDelaysMs(tab, app, dir);
  const detail = `median ${median(delays)} ms`;
  return [...figures, {
    name: `log line visible, p95, ${authority}`,
    value: percentile(delays, 0.95),
    unit: " ms",
    atMost: 200,
    detail,
  }];
}

async function embedded(browser): Promise<Figure[]> {
  await using machine = new Machine();
  const app = await machine.app();
  const sqlite = await openSqliteStore(machine.dataDir, console.warn);
  await fill(app, sqlite.store).finally(() => sqlite.close());
  await machine.startDaemon();
  await using tab = await openTab(browser, (await serveUi(machine)).link);
  return await measure("embedded", tab, app, machine.dir);
}

async function server(browser): Promise<Figure[]> {
  await using deployment = await Deployment.open();
  const { id, app, env, startRunner } = await deployment.tenant();
  const database = await openPostgres({ ...deployment.database, warn: console.warn });
  await fill(app, database.storeFor(as(id))).finally(() => database.close());
  await startRunner("runner-1");
  await using tab = await openTab(browser, deployment.server.url);
  await signIn(tab, env.HASNA_LOOPS_API_KEY);
  return await measure("server", tab, app, deployment.cli.dir);
}

/** The dashboard in Chromium, over a large store, on both authorities. */
export default async function (): Promise<Figure[]> {
  await using browser = await launchChromium();
  return [...await embedded(browser), ...await server(browser)];
}
