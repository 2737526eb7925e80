import { type JobIdentity, JobTree, Sweep } from "./job_tree.ts";
import { readProcess } from "./process_table.ts";

const ORPHAN_GRACE_MS = 500;
const FIRST_CHECK_MS = 2;
const SLOWEST_CHECK_MS = 50;
/** A process of another user, or one stuck in the kernel, outlives KILL. */
const GIVE_UP_MS = 5000;

interface Stop {
  tree: JobTree;
  graceMs: number;
  /** Unset until TERM is sent. */
  killAt?: number;
  giveUpAt?: number;
  wasEmpty: boolean;
  resolve(gone: boolean): void;
}

// All trees being stopped share each sweep, so stopping 256 jobs costs little more than stopping one.
const stops = new Set<Stop>();
let timer: ReturnType<typeof setTimeout> | undefined;
let delayMs = FIRST_CHECK_MS;

/** Sends TERM to a job's whole tree, and KILL after the grace. Resolves true once it is gone, false if it will not die. */
export function stopTree(job: JobIdentity, graceMs: number): Promise<boolean> {
  return new Promise((resolve) => {
    stops.add({ tree: new JobTree(job), graceMs, wasEmpty: false, resolve });
    delayMs = FIRST_CHECK_MS;
    clearTimeout(timer);
    timer = setTimeout(check, 0);
  });
}

/** Stops what is left of the jobs of a worker that crashed, and resolves when it is gone. */
export async function killOrphans(orphans: readonly JobIdentity[], options: { graceMs?: number } = {}): Promise<void> {
  await Promise.all(orphans.map((orphan) => stopTree(orphan, options.graceMs ?? ORPHAN_GRACE_MS)));
}

// The system cannot announce the exit of a process that is not our child, so this looks until the trees are gone.
function check(): void {
  const now = performance.now();
  try {
    if ([...stops].some((stop) => needsSweep(stop, now))) {
      const sweep = new Sweep();
      for (const stop of stops) advance(stop, sweep);
    }
  } catch {
    // The process table cannot be read, as when descriptors have run out. The next check tries again.
    for (const stop of stops) stop.giveUpAt ??= now + stop.graceMs + GIVE_UP_MS;
  }
  for (const stop of stops) if (now >= (stop.giveUpAt ?? Infinity)) finish(stop, false);
  if (stops.size > 0) timer = setTimeout(check, delayMs);
  delayMs = Math.min(delayMs * 2, SLOWEST_CHECK_MS);
}

function needsSweep({ tree, killAt, wasEmpty }: Stop, now: number): boolean {
  return killAt === undefined || now >= killAt || wasEmpty || tree.members.some(({ pid, startTime }) => {
    const info = readProcess(pid);
    return !info?.alive || info.startTime !== startTime;
  });
}

function advance(stop: Stop, sweep: Sweep): void {
  const { tree } = stop;
  const now = performance.now();
  tree.update(sweep);
  const isEmpty = tree.members.length === 0;
  // One sweep can miss a process that forks or execs while it is being read.
  if (isEmpty && stop.wasEmpty) return finish(stop, true);
  stop.wasEmpty = isEmpty;
  if (isEmpty) {
    delayMs = FIRST_CHECK_MS;
  } else if (stop.killAt === undefined) {
    // TERM is sent only once, so that the commands a job runs to clean up are left to finish.
    stop.killAt = now + stop.graceMs;
    tree.signal("SIGTERM");
    tree.signal("SIGCONT");
  } else if (now >= stop.killAt) {
    stop.giveUpAt ??= now + GIVE_UP_MS;
    tree.signal("SIGKILL");
  }
}

function finish(stop: Stop, gone: boolean): void {
  stops.delete(stop);
  stop.resolve(gone);
}
