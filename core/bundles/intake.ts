import * as z from "zod/mini";
import { isSame } from "../canonical.ts";
import { invalid, isLoopsError } from "../errors.ts";
import { compact } from "../fields.ts";
import type { Context, Store } from "../ports.ts";
import type { Records, Table } from "../records.ts";
import type { Run } from "../runs/run.ts";
import { validate } from "../validate.ts";
import * as definitions from "./definitions.ts";
import * as history from "./history.ts";
import type { Stage, StagedRow } from "./queries_port.ts";
import { conflict, type Intake, type Rules } from "./rules.ts";
import { withStoredSecrets } from "./secrets.ts";
import { type BundledKind, idOf, KIND_OF, type RowOf, type Section, SECTIONS } from "./sections.ts";
import { SHAPES } from "./shapes.ts";
import { type Action, addToTally, type Subject, type Verdicts } from "./verdicts.ts";

/** How each kind comes in. */
export const RULES: { [K in BundledKind]: Rules<K> } = {
  workflows: definitions.WORKFLOW_RULES,
  templates: definitions.TEMPLATE_RULES,
  ledgers: definitions.LEDGER_RULES,
  loops: definitions.LOOP_RULES,
  routes: definitions.ROUTE_RULES,
  alertSettings: definitions.ALERT_SETTINGS_RULES,
  runs: history.RUN_RULES,
  output: history.OUTPUT_RULES,
  workflowEvents: history.EVENT_RULES,
  lateResults: history.LATE_RESULT_RULES,
  workItems: history.WORK_ITEM_RULES,
  runners: history.RUNNER_RULES,
  deliveries: history.DELIVERY_RULES,
  charges: {},
  receipts: {},
  invocations: {},
  signedDeliveries: {},
};

/** One page of an import. */
export interface Page {
  page: number;
  data: Partial<Record<Section, Record<string, unknown>[]>>;
  replace: boolean;
  redacted: boolean;
  dryRun: boolean;
}

type Row = RowOf<BundledKind>;

const schemas = new Map<BundledKind, z.ZodMiniType>();

function schemaOf(kind: BundledKind): z.ZodMiniType {
  return schemas.get(kind) ?? schemas.set(kind, z.strictObject(SHAPES[kind]())).get(kind)!;
}

/** The store with the staged rows in it, as far as `get` and `all` go. */
function futureOf(store: Store, stage: Stage): Store {
  const merged = <R extends { id: string }>(
    ...lists: R[][]
  ) => [...new Map(lists.flat().map((r) => [r.id, r])).values()];
  return {
    ...store,
    get: async (table, ids) => merged(await store.get(table, ids), await stage.get(table, ids)),
    all: async <T extends Table>(table: T) =>
      merged(await store.all(table), (await stage.toReview(table)).map(({ row }) => row as Records[T])),
  };
}

/** Judges the rows of one section of a page, and stages those that it takes. */
class SectionIntake {
  readonly #intake: Intake;
  readonly #page: Page;
  readonly #verdicts: Verdicts;
  readonly #section: Section;
  readonly #kind: BundledKind;
  readonly #rules: Rules<BundledKind>;

  constructor(intake: Intake, page: Page, verdicts: Verdicts, section: Section) {
    [this.#intake, this.#page, this.#verdicts, this.#section] = [intake, page, verdicts, section];
    this.#kind = KIND_OF[section];
    this.#rules = RULES[this.#kind] as Rules<BundledKind>;
  }

  async take(given: readonly Record<string, unknown>[]): Promise<void> {
    const rows = await this.#parse(given);
    // A part finds its parent among the staged rows.
    const levels = Map.groupBy(rows, (row) => this.#kind === "runs" ? (row as Run).parents?.length ?? 0 : 0);
    for (const [, level] of [...levels].sort(([a], [b]) => a - b)) await this.#stage(await this.#compare(level));
  }

  async #parse(given: readonly Record<string, unknown>[]): Promise<Row[]> {
    const rows: Row[] = [];
    for (const fields of given) {
      try {
        const row = await validate(schemaOf(this.#kind), fields) as Row;
        rows.push("id" in row ? Object.assign(row, { version: 1 }) : row);
      } catch (error) {
        const { id, runId, name } = fields;
        const short = (value: unknown) => typeof value === "string" ? value.slice(0, 200).toWellFormed() : undefined;
        this.#refuse({ section: this.#section, id: short(id ?? runId) ?? "", name: short(name) }, error);
      }
    }
    return rows;
  }

  /** The rows that are new, or that replace a stored one, each with that one. */
  async #compare(rows: Row[]): Promise<Map<Row, Row | undefined>> {
    const { context: { store }, stage, redacted, now } = this.#intake;
    const [kind, rules, ids] = [this.#kind, this.#rules, rows.map(idOf)];
    const pages = await stage.pages(kind, ids);
    const existing = kind === "output" ? new Set<string>() : await store.bundles.existing(kind, ids);
    const stored = new Map((rules.replaced ? await store.get(kind as Table, [...existing]) : []).map((r) => [r.id, r]));
    const wanted = new Map<Row, Row | undefined>();
    for (const given of rows) {
      const id = idOf(given);
      const earlier = stored.get(id) as Row | undefined;
      try {
        // A page that is sent again finds its own rows.
        if ((pages.get(id) ?? this.#page.page) !== this.#page.page) throw invalid("An earlier row has the same id");
        pages.set(id, -1);
        const row = earlier && redacted ? withStoredSecrets(kind, given, earlier) : given;
        rules.normalize?.(row, earlier, now);
        const replacement = earlier && rules.replaced!(earlier, row);
        if (!existing.has(id)) wanted.set(row, undefined);
        else if (isSame(replacement, earlier)) this.#record(row, "skip");
        else if (this.#page.replace) wanted.set({ ...replacement! }, earlier);
        else throw conflict("It differs from the stored one, which --replace overwrites");
      } catch (error) {
        this.#refuse(this.#subjectOf(given), error);
      }
    }
    return wanted;
  }

  async #stage(wanted: Map<Row, Row | undefined>): Promise<void> {
    if (wanted.size === 0) return;
    const admit = await this.#rules.prepare?.(this.#intake, [...wanted.keys()]);
    const staged: StagedRow[] = [];
    for (const [row, earlier] of wanted) {
      const [subject, notes] = [this.#subjectOf(row), [] as string[]];
      try {
        const admission = await admit?.(row, (change) => notes.push(change));
        if (admission !== "skip") staged.push({ row, fate: "copy", ...admission, ...earlier && { fate: "replace" } });
        this.#record(row, admission === "skip" ? admission : earlier ? "update" : "insert");
        for (const change of notes) this.#verdicts.changes.push({ ...subject, change });
      } catch (error) {
        this.#refuse(subject, error);
      }
    }
    const { page, dryRun } = this.#page;
    await this.#intake.stage.put(this.#kind, page, staged, { idsOnly: dryRun && !this.#rules.replaced });
  }

  #subjectOf(row: Row): Subject {
    return compact({ section: this.#section, id: idOf(row), name: this.#rules.nameOf?.(row) });
  }

  #record(row: Row, action: Action): void {
    addToTally(this.#verdicts.tally, this.#section, action);
    const isListed = this.#rules.replaced && this.#section !== "internalLoops";
    if (isListed) this.#verdicts.rows.push({ ...this.#subjectOf(row), action });
  }

  #refuse(subject: Subject, error: unknown): void {
    if (!isLoopsError(error) || error.httpStatus >= 500) throw error;
    const action = error.code === "IMPORT_CONFLICT" ? "conflict" : "blocked";
    addToTally(this.#verdicts.tally, this.#section, action);
    this.#verdicts.rows.push({ ...compact(subject), action, reason: error.message });
  }
}

/** Checks a page against the store and the pages before it, and stages the rows that it takes. */
export async function takePage(context: Context, stage: Stage, page: Page): Promise<Verdicts> {
  const future = futureOf(context.store, stage);
  const intake = { context, stage, future, redacted: page.redacted, now: context.clock.now() };
  const verdicts: Verdicts = { tally: [], rows: [], changes: [] };
  for (const section of SECTIONS) {
    await new SectionIntake(intake, page, verdicts, section).take(page.data[section] ?? []);
  }
  return verdicts;
}
