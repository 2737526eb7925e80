import { messageOf } from "../../core/errors.ts";
import type { JobIdentity } from "../process/job_tree.ts";
import { killOrphans } from "../process/tree.ts";
import { runnerLocks } from "./state.ts";

/** The file is rewritten once it has this many lines more than it has jobs. */
const SLACK_LINES = 10_000;

/** A job that may have processes, or with `over`, has none any more. */
export type JournalEntry = JobIdentity & { over?: boolean };

const journalsIn = (stateDir: string): string => `${stateDir}/jobs`;

function replay(jobs: Map<string, JournalEntry>, entries: readonly JournalEntry[]): Map<string, JournalEntry> {
  for (const entry of entries) entry.over ? jobs.delete(entry.runId) : jobs.set(entry.runId, entry);
  return jobs;
}

/**
 * One worker's running jobs on disk, so that a successor can kill them without asking the server. It is never
 * synced, because a crash of the machine ends the jobs too.
 */
export class JobJournal {
  readonly #path: string;
  readonly #warn: (message: string) => void;
  readonly #jobs = new Map<string, JournalEntry>();
  #lines = 0;
  #failing = false;

  constructor(stateDir: string, workerId: string, warn: (message: string) => void) {
    Deno.mkdirSync(journalsIn(stateDir), { recursive: true, mode: 0o700 });
    this.#path = `${journalsIn(stateDir)}/${workerId}`;
    this.#warn = warn;
  }

  /** Never throws: the server knows the claims too, so a full disk need not stop the work. */
  record(entries: readonly JournalEntry[]): void {
    if (entries.length === 0) return;
    replay(this.#jobs, entries);
    this.#lines += entries.length;
    const text = (list: readonly JournalEntry[]): string => list.map((entry) => `${JSON.stringify(entry)}\n`).join("");
    try {
      if (this.#failing || this.#lines > this.#jobs.size + SLACK_LINES) {
        Deno.writeTextFileSync(`${this.#path}.new`, text([...this.#jobs.values()]), { mode: 0o600 });
        Deno.renameSync(`${this.#path}.new`, this.#path);
        this.#lines = this.#jobs.size;
      } else Deno.writeTextFileSync(this.#path, text(entries), { append: true, mode: 0o600 });
      this.#failing = false;
    } catch (error) {
      if (!this.#failing) this.#warn(`Cannot record the running jobs: ${messageOf(error)}`);
      this.#failing = true;
    }
  }

  async remove(): Promise<void> {
    await Deno.remove(this.#path).catch(() => {});
  }
}

/** Kills the jobs in the journals of dead workers, and returns how many were listed. */
export async function killJournalledOrphans(stateDir: string): Promise<number> {
  const locks = runnerLocks(stateDir);
  const dead = [...Deno.readDirSync(journalsIn(stateDir))].filter(({ name }) =>
    locks.stateOf(name.replace(/\.new$/, "")) !== "alive"
  ).map(({ name }) => `${journalsIn(stateDir)}/${name}`);
  const orphans = new Map<string, JournalEntry>();
  for (const path of dead) {
    // A rival successor may have removed the file, and a crash may have torn any line.
    const lines = (await Deno.readTextFile(path).catch(() => "")).match(/^\{"runId":[^{}\n\0]*\}$/gm) ?? [];
    replay(orphans, lines.map((line) => JSON.parse(line)));
  }
  await killOrphans([...orphans.values()]);
  for (const path of dead) await Deno.remove(path).catch(() => {});
  return orphans.size;
}
