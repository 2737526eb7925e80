/** Thrown where a process would have died. */
export class Crash extends Error {}

/** What befalls one call. Each counts that call's commits, from 0. */
export interface Fault {
  crashBefore?: number;
  crashAfter?: number;
  /** Runs between the reads of the first commit and that commit. */
  rival?(): Promise<unknown>;
}

const UNORDERED = ["dueLoops", "expiredLeases", "assignedRuns", "assignments"];
const byId = (read) => async (...args) => (await read(...args)).sort((a, b) => a.id < b.id ? -1 : 1);

/** The real store, as one call sees it. `committed` hears of each decision that wins. */
export function faultyStore(real, fault: Fault, committed) {
  let commits = 0;
  let dead = false;
  const over = (store) => ({
    ...store,
    // The order of these is the store's to choose, and new ids would follow it.
    get: byId(store.get),
    work: {
      ...store.work,
      ...Object.fromEntries(UNORDERED.map((name) => [name, byId(store.work[name])])),
    },
    // Row locks would keep the rival out. Without them, the preconditions alone must hold.
    async reserving(work) {
      if (fault.rival) return await work(over(store));
      const outcome = await store.reserving((inner) => work(over(inner)));
      if (dead) throw new Crash();
      return outcome;
    },
    async commit(decisions) {
      if (dead) throw new Crash();
      const index = decisions.some((decision) => decision.length > 0) ? commits++ : -1;
      if (index === 0) await fault.rival?.();
      if (index === fault.crashBefore) throw (dead = true, new Crash());
      const won = await store.commit(decisions);
      decisions.forEach((decision, at) => won[at] && committed(decision));
      dead = index === fault.crashAfter;
      return won;
    },
  });
  return { store: over(real), died: () => dead };
}

/** A store that has lost the version precondition of one table, to show that the simulation notices. */
export function withoutPrecondition(table: string, real) {
  return {
    ...real,
    reserving: (work) => real.reserving((inner) => work(withoutPrecondition(table, inner))),
    async commit(decisions) {
      for (const { record } of decisions.flat().filter((change) => change.op === "put" && change.table === table)) {
        record.version = ((await real.get(table, [record.id]))[0]?.version ?? 0) + 1;
      }
      return real.commit(decisions);
    },
  };
}
