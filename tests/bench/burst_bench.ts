import { Machine } from "../support/machine.ts";
import { burstMs, rate, xargsMs } from "./burst.ts";
import { type Figure, medians } from "./measure.ts";

const ROUNDS = 3;

async function embeddedMs(): Promise<number> {
  await using machine = new Machine();
  await machine.startDaemon();
  return await burstMs(await machine.app(), { cwd: machine.dir, path: machine.env.PATH });
}

/** One-offs that are due together under a new daemon, against `xargs`. */
export default async function (): Promise<Figure[]> {
  const ms = await medians(ROUNDS, { loops: embeddedMs, xargs: xargsMs });
  const detail = `${rate(ms.loops)} against ${rate(ms.xargs)} jobs a second`;
  return [{ name: "5,000 one-offs / xargs -P8", value: ms.xargs / ms.loops, unit: "x", atLeast: 0.7, detail }];
}
