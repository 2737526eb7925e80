import type { Section } from "../../core/bundles/sections.ts";
import {
  type Action,
  ACTIONS,
  addToTally,
  isRefused,
  type Subject,
  type Verdicts,
} from "../../core/bundles/verdicts.ts";
import type { Source } from "./source.ts";

/** The most refused rows that a plan names, and the most rows under one change. It counts them all. */
const MAX_NAMED = 1000;

/** A row as a plan names it. */
export interface Named {
  resource: string;
  id: string;
  name?: string;
}

function named({ section, id, name }: Subject): Named {
  const resource = section === "alertSettings" ? section : section.replace(/ies$/, "y").replace(/s$/, "");
  return { resource, id, name };
}

/** What an import does, gathered from its pages. */
export class Plan {
  readonly tally: Verdicts["tally"] = [];
  readonly rows: (Named & { action: Action; reason?: string })[];
  readonly #source: Source;
  readonly #changes = new Map<string, { change: string; count: number; rows: Named[] }>();
  #refused: number;

  constructor(source: Source) {
    this.#source = source;
    this.rows = source.blockers.map((blocker) => ({ resource: "source", ...blocker, action: "blocked" }));
    this.#refused = this.rows.length;
  }

  /** How many rows conflict or are blocked. */
  get refused(): number {
    return this.#refused;
  }

  /** Each kind of change, with the rows that got it. */
  get changes(): { change: string; count: number; rows: Named[] }[] {
    return [...this.#changes.values()];
  }

  note(subject: Subject, change: string): void {
    const group = this.#changes.get(change) ?? { change, count: 0, rows: [] };
    this.#changes.set(change, group);
    if (group.count++ < MAX_NAMED) group.rows.push(named(subject));
  }

  add({ tally, rows, changes }: Verdicts): void {
    for (const { section, action, count } of tally) addToTally(this.tally, section, action, count);
    for (const { action, reason, ...subject } of rows) {
      if (!isRefused({ action }) || this.#refused++ < MAX_NAMED) this.rows.push({ ...named(subject), action, reason });
    }
    for (const { change, ...subject } of changes) this.note(subject, change);
  }

  /** How many rows get one of these actions, in one section or in all. */
  count(actions: readonly Action[], section?: Section): number {
    return this.tally.filter((entry) => actions.includes(entry.action) && entry.section === (section ?? entry.section))
      .reduce((sum, { count }) => sum + count, 0);
  }

  /** The plan as `--json` prints it. */
  view(options: { dryRun: boolean; replace: boolean }): object {
    const { schema, warnings, blockers } = this.#source;
    const verdict = { ...options, importable: this.#refused === 0 };
    const summary = {
      ...verdict,
      ...Object.fromEntries((["workflows", "loops", "runs"] as const).map((name) => [name, this.count(ACTIONS, name)])),
      ...Object.fromEntries(ACTIONS.map((action) => [action, this.count([action])])),
      blocked: this.count(["blocked"]) + blockers.length,
    };
    const { tally, rows, changes } = this;
    return { schema, operation: "import", ...verdict, summary, tally, rows, changes, warnings };
  }
}
