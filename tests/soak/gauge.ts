import { readProcesses } from "../../adapters/process/process_table.ts";
import { processStatus } from "../support/machine.ts";

/** How far the last quarter may lie above the second. Pools of connections and threads fill at their own pace. */
const ALLOWED_GROWTH = { memoryMb: 16, descriptors: 8, threads: 8 };

export type Sample = Record<keyof typeof ALLOWED_GROWTH, number>;

/** Samples what one process holds, and judges whether that grows. */
export class Gauge {
  readonly samples: Sample[] = [];
  /** Children that were zombies in two samples in a row. Every child is one for a moment. */
  readonly zombies = new Set<number>();
  #unreaped: number[] = [];

  constructor(readonly name: string, readonly pid: number) {}

  sample(): void {
    const memoryKb = processStatus(this.pid, "RssAnon");
    if (memoryKb === undefined) throw new Error(`The ${this.name} has died`);
    this.samples.push({
      memoryMb: Math.round(Number(memoryKb) / 1024),
      descriptors: [...Deno.readDirSync(`/proc/${this.pid}/fd`)].length,
      threads: Number(processStatus(this.pid, "Threads")),
    });
    const unreaped = readProcesses().filter(({ parent, alive }) => parent === this.pid && !alive).map(({ pid }) => pid);
    for (const pid of unreaped) if (this.#unreaped.includes(pid)) this.zombies.add(pid);
    this.#unreaped = unreaped;
  }

  /** The median in each quarter of the samples. */
  quarters(measure: keyof Sample): number[] {
    const size = this.samples.length / 4;
    return [0, 1, 2, 3].map((quarter) => {
      const values = this.samples.slice(quarter * size, (quarter + 1) * size).map((sample) => sample[measure]);
      return values.sort((a, b) => a - b)[values.length >> 1];
    });
  }

  /** What grew, in words. The first quarter is the warm-up. */
  faults(): string[] {
    const grown = Object.entries(ALLOWED_GROWTH).flatMap(([measure, allowed]) => {
      const [, early, , late] = this.quarters(measure as keyof Sample);
      return late - early <= allowed ? [] : `${this.name}: ${measure} grew from ${early} to ${late}`;
    });
    return this.zombies.size === 0 ? grown : [...grown, `${this.name}: zombies: ${this.zombies.size}`];
  }
}
