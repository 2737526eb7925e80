import type { Usage } from "../agents/outcome.ts";
import type { Store } from "../ports.ts";
import type { Versioned } from "../records.ts";
import type { Amount, Payer } from "./budget.ts";

/** A tenant has one ledger. */
export const LEDGER_ID = "tenant";

/** A tenant's budgets, spend and holds. Every start and end of a paid run guards it, so two cannot both pass a limit. */
export interface Ledger extends Versioned, Payer {
  /** What each running paid run may still use, by its id. */
  reservations: Record<string, { loopId: string; goalIds?: string[]; cap: Partial<Amount> }>;
  /** Provider accounts that have hit a usage limit. `times` counts the limits in a row. */
  holds: Record<string, { until: number; times: number }>;
  /** Its row was damaged, so nobody knows the tenant's limits. Nothing that costs tokens starts until they are set. */
  lost?: true;
  /** The runs that wait for others' reservations, by id. */
  line?: Record<string, Waiter>;
  /** Goes up whenever a run in line may have come to fit. */
  round?: number;
  /** The loops in which something sleeps until a budget or hold ends, by id. */
  putOff?: Record<string, { until: number; account?: string }>;
}

/** A run's place in line. */
export interface Waiter {
  /** Whose budget it waits for: the ledger's, a loop's, or that of a goal's run. */
  payerId: string;
  since: number;
  /** When it loses its place, unless it has looked again. */
  until: number;
  /** The ledger's round when it last looked or was called. */
  round?: number;
}

/** What is said while a ledger is lost. */
export const LEDGER_LOST =
  'The record of the shared budgets was damaged; no agent starts until "loops budget set" or "loops budget clear"';

/** The ledger of a tenant that has none yet. */
function emptyLedger(): Ledger {
  return { id: LEDGER_ID, version: 0, reservations: {}, holds: {} };
}

/** The tenant's ledger. */
export async function readLedger(store: Store): Promise<Ledger> {
  const { record, damagedVersion: version } = await store.lookUp("ledgers", LEDGER_ID);
  return record ?? (version === undefined ? emptyLedger() : { ...emptyLedger(), version, lost: true });
}

/** The terms that a paid run started under, which an edit of its loop does not change. */
export interface Billing {
  provider: string;
  /** What a usage limit holds. A goal's model has none. */
  account?: string;
  price?: { inputUsdPerMillion: number; outputUsdPerMillion: number };
  cap: Partial<Amount>;
}

/** What one run was charged. It has the run's id, and outlives the run and its loop. */
export interface Charge extends Versioned, Required<Usage> {
  loopId: string;
  loopName: string;
  provider: string;
  /** The provider gave no total, so this is what the stream showed, or else the reservation. */
  estimated: boolean;
  createdAt: number;
}

/** Charges summed by day, loop and provider. */
export interface ChargeTotal extends Required<Usage> {
  /** Days since the epoch. */
  day: number;
  loopId: string;
  loopName: string;
  provider: string;
  runs: number;
  estimatedRuns: number;
}

/** Reads of charges. */
export interface ChargeQueries {
  /** Newest day first. */
  totals(filter: { fromDay: number; loopId?: string }): Promise<ChargeTotal[]>;
}
