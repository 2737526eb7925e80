import { DAILY, Deployment, shell } from "../server/deployment.ts";
import { eventually } from "../support/cli.ts";
import { cloneRow, idAt, postgresBulk } from "./fill.ts";
import { type Figure, median, pause } from "./measure.ts";

const FLOOD = 100_000;
const SAMPLES = 15;
const LEAD_MS = 300;
/** The bound that the server has for starting a queued run. */
const DELAY_AT_MOST_MS = 25;

/** How long after its slot a one-off reads its own clock. */
async function medianLatenessMs({ app }): Promise<number> {
  const target = { type: "command", command: "date", args: ["+%s%3N"] };
  const late = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const slotMs = Date.now() + LEAD_MS;
    const schedule = { type: "once", at: new Date(slotMs).toISOString() };
    const { loop } = await app.createLoop({ name: crypto.randomUUID(), schedule, target });
    await pause(slotMs + 100 - Date.now());
    const succeeded = async () =>
      (await app.listRuns({ loopId: loop.id, status: "succeeded", showOutput: true })).runs[0];
    late.push(Number((await eventually("the job", succeeded)).stdout) - slotMs);
  }
  return median(late);
}

/** One tenant's job, alone and while the same server works through 100,000 due jobs of another. */
export default async function (): Promise<Figure[]> {
  await using deployment = await Deployment.open({ fsync: true });
  const [quiet, busy] = [await deployment.tenant(), await deployment.tenant()];
  await quiet.startRunner("runner");
  const aloneMs = await medianLatenessMs(quiet);

  const { loop } = await busy.app.createLoop({ name: "model", schedule: DAILY, target: shell("true") });
  await using bulk = postgresBulk(deployment.database.superuserDsn);
  const now = String(Date.now());
  const columns = { id: idAt(bulk, now), name: "'job-' || n", next_run_at: now, wake_at: now };
  await cloneRow(bulk, "loops", `id = '${loop.id}'`, FLOOD, columns);
  await bulk.query("ANALYZE");
  const besideMs = await medianLatenessMs(quiet);
  const { count: queued } = await busy.app.countRuns({});
  if (queued === 0 || queued === FLOOD) throw new Error(`Cannot trust the figure: ${queued} jobs had been queued`);
  return [{
    name: "delay of a job by another tenant's 100,000 due jobs",
    value: besideMs - aloneMs,
    unit: " ms",
    atMost: DELAY_AT_MOST_MS,
    detail: `${besideMs} ms late against ${aloneMs} ms alone; ${queued} of the others were queued by the end`,
  }];
}
