import type { LoopsApplication } from "../../core/application.ts";
import type { InputOf, OutputOf } from "../../core/capabilities.ts";
import { ANNOUNCE_EVERY_MS } from "../../core/runners/runner.ts";
import { currentBoot } from "../process/boot.ts";
import { sleep } from "../process/timer.ts";
import { recoverDeadWorkers } from "../worker/recover.ts";
import type { JobJournal, JournalEntry } from "./journal.ts";
import { type Moment, presentMoment } from "./lease_guard.ts";
import { runnerLocks } from "./state.ts";

/** A runner that is leaving does not wait long to say so. */
const GOODBYE_MS = 2000;

/** What a link needs. */
export interface LinkOptions {
  app: LoopsApplication;
  identity: InputOf<"announceRunner">;
  stateDir: string;
  journal: JobJournal;
  /** Hears that the server has accepted this runner. */
  onJoined(): void;
  log(message: string): void;
}

/** A worker's way to its server. It joins before the first exchange, so the worker's backoff covers the start too. */
export class ServerLink implements Pick<LoopsApplication, "exchangeWork" | "awaitWork"> {
  /** The server has accepted this runner. */
  joined = false;
  /** When the latest exchange began. A worker has only one under way. */
  sentAt: Moment = presentMoment();
  /** When the latest exchange was answered, by `performance.now()`. */
  answeredAt = -Infinity;
  readonly awaitWork: LoopsApplication["awaitWork"];
  readonly #options: LinkOptions;
  #timer?: ReturnType<typeof setInterval>;
  #announcing?: Promise<unknown>;

  constructor(options: LinkOptions) {
    this.#options = options;
    this.awaitWork = options.app.awaitWork;
  }

  async exchangeWork(input: InputOf<"exchangeWork">): Promise<OutputOf<"exchangeWork">> {
    const { app, journal } = this.#options;
    if (!this.joined) await this.#join(input.worker);
    journal.record(
      (input.reports ?? []).flatMap(({ runId, process, result }): JournalEntry[] =>
        result ? [{ runId, over: true }] : process ? [{ runId, ...process }] : []
      ),
    );
    this.sentAt = presentMoment();
    const reply = await app.exchangeWork(input);
    this.answeredAt = performance.now();
    journal.record(reply.tasks.map(({ runId }) => ({ runId })));
    return reply;
  }

  /** Says that the runner is online. A failure is left for the next exchange to meet and report. */
  announce(): void {
    const { app, identity } = this.#options;
    this.#announcing ??= app.announceRunner(identity).catch(() => {})
      .finally(() => this.#announcing = undefined);
  }

  /** Says that the runner takes no more work. */
  async leave(): Promise<void> {
    const { app, identity } = this.#options;
    clearInterval(this.#timer);
    if (!this.joined) return;
    const goodbye = Promise.resolve(this.#announcing).then(() => app.announceRunner({ ...identity, leaving: true }));
    await Promise.race([goodbye.catch(() => {}), sleep(GOODBYE_MS)]);
  }

  async #join({ id, name, scope, labels }: InputOf<"exchangeWork">["worker"]): Promise<void> {
    const { app, identity, stateDir, log } = this.#options;
    const { runner } = await app.announceRunner(identity);
    for (const runId of await recoverDeadWorkers(app, runnerLocks(stateDir), { ownsAll: false })) {
      log(`Abandoned run ${runId}, which an earlier runner process left unfinished`);
    }
    await app.reportBoot({ worker: { id, name, scope, labels }, ...currentBoot() });
    this.joined = true;
    this.#options.onJoined();
    this.#timer = setInterval(() => this.announce(), ANNOUNCE_EVERY_MS);
    log(
      `Runner ${runner.id} is online (claim scope: ${runner.claimScope}; labels: ${
        runner.labels.join(", ") || "none"
      })`,
    );
  }
}
