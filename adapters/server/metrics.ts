const DURATION_BOUNDS_SECONDS = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, Infinity];

/** A series without labels. Its name says whether it is a counter. */
export interface Reading {
  name: string;
  help: string;
  value: number;
}

interface Operation {
  byStatus: Map<number, number>;
  /** Cumulative, one for each bound. */
  buckets: number[];
  totalSeconds: number;
}

function family(name: string, type: string, help: string, samples: string[]): string[] {
  return [`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`, ...samples.map((sample) => name + sample)];
}

/** A server's measurements. Labels hold only operation names and statuses, never anything of a tenant's. */
export class Metrics {
  readonly #operations = new Map<string, Operation>();

  /** Counts one answered request. */
  observe({ name, status, durationMs }: { name: string; status: number; durationMs: number }): void {
    let operation = this.#operations.get(name);
    if (!operation) {
      operation = { byStatus: new Map(), buckets: DURATION_BOUNDS_SECONDS.map(() => 0), totalSeconds: 0 };
      this.#operations.set(name, operation);
    }
    const seconds = durationMs / 1000;
    operation.byStatus.set(status, (operation.byStatus.get(status) ?? 0) + 1);
    operation.totalSeconds += seconds;
    DURATION_BOUNDS_SECONDS.forEach((bound, at) => seconds <= bound && operation.buckets[at]!++);
  }

  /** Prometheus's text format, with `readings` after the requests. */
  render(readings: readonly Reading[]): string {
    const operations = [...this.#operations];
    const counts = operations.flatMap(([name, { byStatus }]) =>
      [...byStatus].map(([status, count]) => `{operation="${name}",status="${status}"} ${count}`)
    );
    const durations = operations.flatMap(([name, { buckets, totalSeconds }]) => [
      ...DURATION_BOUNDS_SECONDS.map((bound, at) =>
        `_bucket{operation="${name}",le="${bound === Infinity ? "+Inf" : bound}"} ${buckets[at]}`
      ),
      `_sum{operation="${name}"} ${totalSeconds}`,
      `_count{operation="${name}"} ${buckets.at(-1)}`,
    ]);
    return [
      ...family("loops_http_requests_total", "counter", "Answered requests", counts),
      ...family("loops_http_request_duration_seconds", "histogram", "Time to answer, long polls included", durations),
      ...readings.flatMap(({ name, help, value }) =>
        family(name, name.endsWith("_total") ? "counter" : "gauge", help, [` ${value}`])
      ),
      "",
    ].join("\n");
  }
}
