import { LoopsError } from "../errors.ts";

const SHOWN_OF_EACH = 5;

const ADVICE = {
  "running attempt": 'let it finish or "loops cancel" it; after a crash, starting and stopping the daemon settles it',
  "orphan": "restore a backup from before the damage, or delete the row",
  "skipped row": "restore a backup from before the damage, or delete the row",
  "unproved file": "put it back, or edit, archive or remove what uses it",
  "table without a disposition": "Loops did not make it, so move it out of the store",
};

/** A reason for which a store cannot be moved without loss. */
export type BlockerKind = keyof typeof ADVICE;

/** Collects all that blocks a transfer, so that one refusal tells of every kind. */
export class Blockers {
  readonly #found = new Map<BlockerKind, { count: number; shown: string[] }>();

  /** `count` is how many `detail` stands for. */
  add(kind: BlockerKind, detail: string, count = 1): void {
    const found = this.#found.get(kind) ?? { count: 0, shown: [] };
    if (found.shown.length < SHOWN_OF_EACH) found.shown.push(detail);
    this.#found.set(kind, { ...found, count: found.count + count });
  }

  /** Throws if there is any. */
  refuse(): void {
    if (this.#found.size === 0) return;
    const reasons = [...this.#found].map(([kind, { count, shown }]) =>
      `${kind} (${count}): ${shown.join(", ")}; ${ADVICE[kind]}`
    );
    throw new LoopsError("TRANSFER_REFUSED", `Cannot transfer the store, and changed nothing: ${reasons.join(". ")}`);
  }
}
