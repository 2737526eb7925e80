import { type ProcessInfo, readProcesses, readRunId } from "./process_table.ts";

/** What is known about a job's first process. */
export interface JobIdentity {
  runId: string;
  pid?: number;
  startTime?: string;
}

/** One reading of the process table, indexed so that any number of jobs can be looked up in it. */
export class Sweep {
  readonly byPid: Map<number, ProcessInfo>;
  /** These three leave out our own group and those of our ancestors, which may well carry a job's run id. */
  readonly byParent: Map<number, ProcessInfo[]>;
  readonly bySession: Map<number, ProcessInfo[]>;
  readonly byRunId: Map<string | undefined, ProcessInfo[]>;
  readonly ownGroups = new Set<number>([0]);
  readonly ownSessions = new Set<number>([0]);

  constructor() {
    const all = readProcesses();
    this.byPid = new Map(all.map((info) => [info.pid, info]));
    const seen = new Set<ProcessInfo>();
    for (let info = this.byPid.get(Deno.pid); info && !seen.has(info); info = this.byPid.get(info.parent)) {
      seen.add(info);
      this.ownGroups.add(info.group);
      this.ownSessions.add(info.session);
    }
    const others = all.filter((info) => !this.ownGroups.has(info.group));
    this.byParent = Map.groupBy(others, (info) => info.parent);
    this.bySession = Map.groupBy(others, (info) => info.session);
    this.byRunId = Map.groupBy(others, (info) => info.alive ? readRunId(info.pid) : undefined);
  }
}

/** The processes of one job, followed from sweep to sweep as they fork, exit and lose their parents. */
export class JobTree {
  /** The living processes at the last sweep. */
  members: ProcessInfo[] = [];
  readonly #runId: string;
  readonly #startTimes = new Map<number, string>();
  #sessions = new Set<number>();

  constructor({ runId, pid, startTime }: JobIdentity) {
    this.#runId = runId;
    if (pid !== undefined && startTime !== undefined) this.#startTimes.set(pid, startTime);
  }

  /** Finds the members by start time, run id, session and parentage. */
  update(sweep: Sweep): void {
    const found = new Set(sweep.byRunId.get(this.#runId));
    for (const [pid, startTime] of this.#startTimes) {
      const info = sweep.byPid.get(pid);
      if (info?.startTime === startTime && !sweep.ownGroups.has(info.group)) found.add(info);
    }
    const sessions = new Set<number>();
    const adopt = (session: number): void => {
      const leader = sweep.byPid.get(session);
      // Under a leader that is not the job's, the number was reused or the session is someone's terminal.
      if (sessions.has(session) || sweep.ownSessions.has(session) || (leader && !found.has(leader))) return;
      for (const info of sweep.bySession.get(session) ?? []) {
        sessions.add(session);
        found.add(info);
      }
    };
    this.#sessions.forEach(adopt);
    // Iterating a set also visits what is added on the way.
    for (const info of found) {
      this.#startTimes.set(info.pid, info.startTime);
      adopt(info.session);
      for (const child of sweep.byParent.get(info.pid) ?? []) found.add(child);
    }
    if (found.size > 0) this.#sessions = sessions;
    this.members = [...found].filter((info) => info.alive);
  }

  /** Signals each member once: by group where the group is the job's, which also reaches a child forked just now. */
  signal(signal: Deno.Signal): void {
    for (
      const target of new Set(this.members.map((info) => this.#sessions.has(info.session) ? -info.group : info.pid))
    ) {
      try {
        Deno.kill(target, signal);
      } catch {
        // It has gone, or it belongs to another user. The next sweep tells which.
      }
    }
  }
}
