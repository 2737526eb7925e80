const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs `work`, during which a request to end the process calls `stop` instead, so that no job is left behind. */
export async function interruptible<T>(stop: () => void, work: () => Promise<T>): Promise<T> {
  for (const signal of SIGNALS) Deno.addSignalListener(signal, stop);
  try {
    return await work();
  } finally {
    for (const signal of SIGNALS) Deno.removeSignalListener(signal, stop);
  }
}
