import * as z from "zod/mini";
import { capability } from "../capability.ts";
import { integer, list } from "../fields.ts";
import { firstIdAt, newId } from "../ids.ts";
import type { Context } from "../ports.ts";
import { put } from "../records.ts";
import { DAY_MS } from "../schedules/duration.ts";
import { planArrival } from "./arrival.ts";
import { takePage } from "./intake.ts";
import type { Stage } from "./queries_port.ts";
import { conflict } from "./rules.ts";
import { SECTIONS } from "./sections.ts";
import { isRefused, stagedCount, verdictsSchema } from "./verdicts.ts";

const MAX_BODY_BYTES = 32 * 1024 * 1024;
const MAX_SECTION_ROWS = 20_000;
/** A commit loses a round only to a change of a stored loop that it writes too. */
const MAX_ROUNDS = 5;
const PROBLEMS_SHOWN = 5;

const flag = () => z._default(z.boolean(), false);
const importId = () => z.string().check(z.regex(/^[0-9a-f]{32}$/));

const pageFields = () => ({
  data: z.partialRecord(z.enum(SECTIONS), list(z.record(z.string(), z.unknown()), MAX_SECTION_ROWS)),
  /** Overwrite the definitions that differ from the stored ones. */
  replace: flag(),
  /** The rows come without their secrets. */
  redacted: flag(),
  dryRun: flag(),
});

const arrivalSchema = () => z.object({ held: z.int(), active: z.int(), heldItems: z.int() });

type Arrival = z.output<ReturnType<typeof arrivalSchema>>;

/** A preview keeps too little of its rows to commit, so it has a stage of its own. */
function stageOf({ store }: Context, id: string, dryRun: boolean): Stage {
  return store.bundles.stage(dryRun ? `${id} preview` : id);
}

/** Gives a new import its id, and forgets those whose callers never came back. */
async function begin({ store, clock }: Context): Promise<string> {
  for (const id of await store.bundles.importsBefore(firstIdAt(clock.now() - DAY_MS))) {
    await store.bundles.stage(id).discard();
  }
  return newId(clock.now());
}

async function commit(context: Context, id: string, rows: number, activate: boolean): Promise<Arrival> {
  const { store, clock } = context;
  const stage = stageOf(context, id, false);
  const key = `import ${id}`;
  for (let round = 0;; round++) {
    const [earlier] = await store.get("requests", [key]);
    if (earlier) return earlier.answer as Arrival;
    if (round === MAX_ROUNDS) {
      throw conflict("Cannot import: two rows claim one slot, key or name, or the store changed meanwhile");
    }
    const staged = await stage.count();
    if (staged !== rows) throw conflict(`Cannot import: ${rows} rows were expected, and ${staged} have arrived`);
    const now = clock.now();
    const { changes, isStaged, ...answer } = await planArrival(store, stage, now, activate);
    changes.push(put("requests", { id: key, version: 1, answer, createdAt: now }));
    if (await stage.commit(changes, isStaged)) return answer;
  }
}

export const stageImport = capability({
  summary: 'Check one page of a bundle\'s rows and set them aside; the first page gets the "importId" for the rest',
  access: "import",
  route: "POST /v1/imports",
  maxBodyBytes: MAX_BODY_BYTES,
  input: () => z.strictObject({ importId: z.optional(importId()), page: integer(0, 1e9), ...pageFields() }),
  output: () => z.extend(verdictsSchema(), { importId: z.string() }),
  async handler(context, { importId, ...page }) {
    importId ??= await begin(context);
    return { importId, ...await takePage(context, stageOf(context, importId, page.dryRun), page) };
  },
});

export const commitImport = capability({
  summary: 'Store all that an import has set aside, in one transaction; "rows" says how many inserts and updates',
  access: "import",
  route: "POST /v1/imports/{importId}/commit",
  input: () => z.strictObject({ importId: importId(), rows: integer(0, Number.MAX_SAFE_INTEGER), activate: flag() }),
  output: arrivalSchema,
  async handler(context, { importId, rows, activate }) {
    const arrival = await commit(context, importId, rows, activate);
    await stageOf(context, importId, false).discard();
    return arrival;
  },
});

export const discardImport = capability({
  summary: "Forget what an import or its preview has set aside",
  access: "import",
  route: "DELETE /v1/imports/{importId}",
  input: () => z.strictObject({ importId: importId() }),
  output: () => z.object({ discarded: z.boolean() }),
  async handler(context, { importId }) {
    for (const dryRun of [false, true]) await stageOf(context, importId, dryRun).discard();
    return { discarded: true };
  },
});

export const importRows = capability({
  summary: "Import a bundle's rows in one call: all of them, or none if any is refused",
  access: "import",
  route: "POST /v1/import",
  maxBodyBytes: MAX_BODY_BYTES,
  input: () => z.strictObject({ ...pageFields(), activate: flag() }),
  output: () => z.extend(verdictsSchema(), z.partial(arrivalSchema()).shape),
  async handler(context, { activate, ...page }) {
    const id = await begin(context);
    const stage = stageOf(context, id, page.dryRun);
    try {
      const verdicts = await takePage(context, stage, { ...page, page: 0 });
      if (page.dryRun) return verdicts;
      const causes = verdicts.rows.filter(isRefused).slice(0, PROBLEMS_SHOWN)
        .map(({ section, id, reason }) => `${section} ${id}: ${reason}`);
      if (causes.length > 0) throw conflict(`Cannot import ${causes.join("; ")}`);
      return { ...verdicts, ...await commit(context, id, stagedCount(verdicts.tally), activate) };
    } finally {
      await stage.discard();
    }
  },
});
