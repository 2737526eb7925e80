import { readProcess } from "./process_table.ts";

/** Linux counts a process's start in hundredths of a second since the kernel's. */
const TICK_MS = 10;

/** This machine's boot. It is the start of process 1, so that a container boots each time it starts. */
export function currentBoot(): { bootId: string; uptimeMs: number } {
  const uptimeMs = Deno.osUptime() * 1000;
  const startTime = readProcess(1)?.startTime;
  if (Deno.build.os !== "linux") return { bootId: startTime!, uptimeMs };
  // Where process 1 is hidden, the kernel's own boot has to do.
  const bootId = startTime ?? `${readProcess(Deno.pid)!.startTime.split(":")[0]}:0`;
  return { bootId, uptimeMs: Math.max(0, uptimeMs - Number(bootId.split(":")[1]) * TICK_MS) };
}
