const MAX_BATCH = 256;

interface Waiter<Item, Answer> extends PromiseWithResolvers<Answer> {
  item: Item;
}

/**
 * Returns a function whose calls share `work`, by key. A lone call starts at once, and those that come meanwhile make
 * the next batch, so none is answered by work that began before it. `work` gives each item its answer or its error.
 */
export function inBatches<Item, Answer>(
  work: (items: Item[]) => Promise<(Answer | Error)[]>,
): (key: unknown, item: Item) => Promise<Answer> {
  const waiting = new Map<unknown, Waiter<Item, Answer>[]>();

  async function drain(key: unknown, queue: Waiter<Item, Answer>[]): Promise<void> {
    while (queue.length > 0) {
      const batch = queue.splice(0, MAX_BATCH);
      const answers = await work(batch.map(({ item }) => item)).catch((error: Error) => batch.map(() => error));
      answers.forEach((answer, at) => answer instanceof Error ? batch[at]!.reject(answer) : batch[at]!.resolve(answer));
    }
    waiting.delete(key);
  }

  return (key, item) => {
    const waiter = { item, ...Promise.withResolvers<Answer>() };
    if (!waiting.get(key)?.push(waiter)) drain(key, waiting.set(key, [waiter]).get(key)!);
    return waiter.promise;
  };
}

/** Like `inBatches`, for reads that are the same for one key: a batch makes only its first. */
export function sharedReads<Answer>(): (key: unknown, read: () => Promise<Answer>) => Promise<Answer> {
  return inBatches(async (reads: (() => Promise<Answer>)[]) => new Array<Answer>(reads.length).fill(await reads[0]!()));
}
