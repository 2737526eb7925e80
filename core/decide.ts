import { LoopsError } from "./errors.ts";
import type { Context, Store } from "./ports.ts";
import { type Decision, put } from "./records.ts";

/** Each lost round means that a rival won one, so this bounds only a pathological crowd. */
export const MAX_ROUNDS = 1000;

/** The error for a decision that kept losing. */
export function contention(): LoopsError {
  return new LoopsError("LOOP_ADVANCEMENT_CONFLICT", "Cannot save the change: others kept changing the same records");
}

/** What this request was told, if it has been carried out before. */
export async function earlierAnswer<Answer>(
  { requestKey }: Context,
  store: Store,
): Promise<{ answer: Answer } | undefined> {
  const [earlier] = requestKey ? await store.get("requests", [requestKey]) : [];
  return earlier && { answer: earlier.answer as Answer };
}

/** Reads and plans until the plan's changes commit, then returns its answer. */
export async function decide<Answer>(
  context: Context,
  plan: (store: Store, now: number) => Promise<{ changes: Decision; answer: Answer }>,
): Promise<Answer> {
  const { requestKey } = context;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const outcome = await context.store.reserving(async (store) => {
      const earlier = await earlierAnswer<Answer>(context, store);
      if (earlier) return earlier;
      const now = context.clock.now();
      const { changes, answer } = await plan(store, now);
      if (requestKey) changes.push(put("requests", { id: requestKey, version: 1, answer, createdAt: now }));
      const [won] = await store.commit([changes]);
      return won ? { answer } : undefined;
    });
    if (outcome) return outcome.answer;
  }
  throw contention();
}
