import { quote } from "../errors.ts";
import { iso } from "../fields.ts";
import type { LoopDraft } from "../loops/draft.ts";
import { scrubText } from "../output/scrub.ts";
import { isFailure, isOpen, type Run } from "../runs/run.ts";
import { queueOf } from "../work/queue.ts";
import type { AlertState, News } from "./alert.ts";
import { type AlertFacts, RUNNER_PATIENCE_MS } from "./facts.ts";

const NO_RUNNER = "A run is waiting, and no runner that may take it is online";

/** What one decision does to a loop's troubles. */
export class Review {
  readonly troubles: AlertState["troubles"];
  unclaimed: AlertState["unclaimed"];
  /** The runs that succeeded or failed for good, for pings. */
  readonly verdicts: News[] = [];
  /** The latest sign that the loop works. */
  relief?: News;
  readonly #draft: LoopDraft;
  readonly #facts: AlertFacts;

  constructor(draft: LoopDraft, facts: AlertFacts) {
    this.#draft = draft;
    this.#facts = facts;
    this.troubles = { ...draft.loop.alert?.troubles };
    this.unclaimed = draft.loop.alert?.unclaimed;
    const runs = draft.changedRuns();
    // What is over comes first, so that a trouble which goes on is not taken for a new one.
    for (const run of runs) this.#noteProgress(run, runs);
    for (const run of runs) this.#noteObstacle(run);
    this.#noteBreaker();
    this.#watchForRunner(runs);
  }

  #raise(news: News, key: string = news.event): void {
    this.troubles[key] = { ...news, since: this.#draft.loop.alert?.troubles[key]?.since ?? this.#draft.now };
  }

  #clear(...keys: string[]): void {
    for (const key of keys) delete this.troubles[key];
  }

  #relieve(run: Run, detail: string, ...keys: string[]): void {
    if (!keys.some((key) => key in this.troubles)) return;
    this.#clear(...keys);
    this.relief = { event: "recovered", detail, runId: run.parents?.[0] ?? run.id };
  }

  #noteProgress(run: Run, runs: readonly Run[]): void {
    const { id: runId, status, reason, exitCode } = run;
    if (!isOpen(run)) this.#clear(runId);
    if (run.claimedBy && run.startedAt === this.#draft.now) {
      this.#relieve(run, `Runner ${run.claimedBy} took up its work`, "no_runner");
    }
    if (run.parents) return;
    if (status === "succeeded") {
      this.#relieve(run, "A run succeeded", "failing", "breaker", "budget", "missed", "no_runner");
      this.verdicts.push({ event: "succeeded", detail: "A run succeeded", runId });
    } else if (reason === "condition" || reason === "deferred") {
      this.#relieve(run, "A run started, and had nothing to do", "budget", "missed", "no_runner");
    } else if (isFailure(status) && !runs.some((other) => isRetryOf(other, run))) {
      const attempts = run.attempt > 1 ? ` (attempt ${run.attempt})` : "";
      const failure: News = { event: "failing", detail: `${run.error ?? status}${attempts}`, runId, exitCode };
      this.#clear("budget", "missed");
      this.#raise(failure);
      this.verdicts.push(failure);
    }
  }

  #noteObstacle(run: Run): void {
    const { id: runId, reason, error = "", job, part } = run;
    if (reason === "budget" || reason === "quota") this.#raise({ event: "budget", detail: error, runId });
    else if (reason === "missed" && this.#facts.unattended) this.#noteMissed(run);
    else if (job?.target.type === "approval" && run.status === "running") {
      const { message } = job.target;
      const detail = `Step ${quote(part!.stepId!)} waits for a decision${message ? `: ${scrubText(message)}` : ""}`;
      this.#raise({ event: "approval", detail, runId: run.parents!.at(-1), stepId: part!.stepId }, runId);
    }
  }

  #noteMissed({ id: runId, version, scheduledFor, stretch, error }: Run): void {
    const wasQueued = version > 1;
    if (wasQueued && this.#draft.loop.alert?.troubles.no_runner) return;
    if (wasQueued && this.#facts.hasRunner?.(queueOf(this.#draft.loop)) === false) {
      return this.#raise({ event: "no_runner", detail: NO_RUNNER, runId });
    }
    const slots = stretch ? `${stretch.slots} slots from` : "The slot at";
    this.#raise({ event: "missed", detail: `${slots} ${iso(scheduledFor)} did not run: ${error}`, runId });
  }

  #noteBreaker(): void {
    const { tripped, failuresInRow } = this.#draft.loop;
    if (!tripped) return this.#clear("breaker");
    const detail = `Failures in a row: ${failuresInRow}. Slots are skipped until a probe at ${iso(tripped.probeAt)}`;
    this.#raise({ event: "breaker", detail, runId: this.troubles.failing?.runId });
  }

  /** Runners may come and go as they please, so they count as gone only when a run has waited for one. */
  #watchForRunner(runs: readonly Run[]): void {
    const { now } = this.#draft;
    const { hasRunner, unattended } = this.#facts;
    const { unclaimed } = this;
    if (runs.some(({ id }) => id === unclaimed?.runId) || (unattended && !hasRunner)) this.unclaimed = undefined;
    else if (unclaimed && hasRunner && unclaimed.checkAt <= now) {
      const isServed = hasRunner(unclaimed.queue);
      this.unclaimed = isServed ? { ...unclaimed, checkAt: now + RUNNER_PATIENCE_MS } : undefined;
      if (!isServed) this.#raise({ event: "no_runner", detail: NO_RUNNER, runId: unclaimed.runId });
    }
    if (this.troubles.no_runner || !(hasRunner || unclaimed)) return;
    const waiting = runs.find(({ status, waits }) => status === "queued" && !waits);
    if (!waiting) return;
    const checkAt = Math.max(waiting.readyAt!, now) + RUNNER_PATIENCE_MS;
    this.unclaimed ??= { runId: waiting.id, queue: waiting.queue!, checkAt };
  }
}

function isRetryOf(retry: Run, run: Run): boolean {
  return !retry.parents && retry.version === 1 && retry.scheduledFor === run.scheduledFor &&
    retry.attempt === run.attempt + 1;
}
