import { openEmbedded } from "../../adapters/embedded/open.ts";
import { systemClock } from "../../adapters/process/clock.ts";
import { eventually } from "../support/cli.ts";
import { Machine } from "../support/machine.ts";
import { type Figure, median } from "./measure.ts";

const LOOPS = 10_000;
const MONTH_MS = 30 * 86_400_000;
const ROUNDS = 3;

/** Half fire each minute in a zone. The others have daily expressions of their own, or intervals. */
function scheduleOf(index: number) {
  if (index % 4 === 3) return { type: "interval", everyMs: 60_000 };
  const expression = index % 2 === 0 ? "* * * * *" : `${index % 60} ${index % 23} * * *`;
  return { type: "cron", expression, timezone: index % 3 ? "Europe/Berlin" : "America/New_York" };
}

/** From just before `loops daemon start` until the first job reads its own clock. */
async function firstJobMs(): Promise<number> {
  await using machine = new Machine();
  const clock = { ...systemClock, now: () => Date.now() - MONTH_MS };
  const past = await openEmbedded({ dataDir: machine.dataDir, env: machine.env, warn: console.warn, clock });
  const target = { type: "command", shell: true, command: "date +%s%3N >> starts", cwd: machine.dir };
  const loops = Array.from({ length: LOOPS }, (_, at) => ({ name: `job-${at}`, schedule: scheduleOf(at), target }));
  await past.app.applyDefinitions({ loops });
  await past.close();
  const startedAt = Date.now();
  await machine.startDaemon();
  await eventually("the first job", () => machine.lines("starts").length > 0);
  await machine.text(["daemon", "stop"]);
  return Math.min(...machine.lines("starts").map(Number)) - startedAt;
}

/** A daemon that starts after a month in which none ran. */
export default async function (): Promise<Figure[]> {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await firstJobMs());
  const name = "daemon start to first job, 10,000 loops a month behind";
  return [{ name, value: median(times), unit: " ms", atMost: 1000, detail: `${times.join(", ")} ms` }];
}
