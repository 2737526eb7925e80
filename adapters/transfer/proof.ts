import { isDeepStrictEqual } from "node:util";
import { LoopsError } from "../../core/errors.ts";
import { type Disposition, DISPOSITIONS, RUNNER_TABLES } from "../../core/transfer/dispositions.ts";
import type { Reception } from "../../core/transfer/receive.ts";
import { differingTables, type Digests, type Progress, type TableDigest } from "../store/digest/digest.ts";
import { digestPostgres } from "../store/digest/postgres.ts";
import type { LedgerEntry } from "../store/ledger.ts";
import type { Destination } from "./destination.ts";
import type { ProvedFile } from "./files.ts";
import type { Disposal } from "./leases.ts";
import {
  postgresField,
  type Provenance,
  readProvenance,
  type ReferenceReport,
  reportReferences,
} from "./references.ts";
import type { Inspection } from "./source.ts";

/** One finding, read from each side. A preview has only the source's. */
export interface BothSides<T> {
  source: T;
  destination?: T;
}

/** What a transfer would move. */
export interface TransferPlan {
  schema: "loops.transfer/v1";
  source: { dataDir: string; host: string; version: string };
  destination: { database: string; tenant: string; tenantId: string };
  /** The runner that takes over the source's machine. */
  machine: string;
  migrations: BothSides<LedgerEntry[]>;
  entities: Record<string, Disposition & BothSides<TableDigest>>;
  references: BothSides<ReferenceReport[]>;
  provenance: BothSides<Provenance>;
  files: ProvedFile[];
  disposals: Disposal[];
}

/** The evidence that a transfer lost nothing. It holds ids, paths, counts and hashes, and no record. */
export interface TransferProof extends TransferPlan {
  transferId: string;
  provedAt: string;
  backup: { path: string; bytes: number };
  arrival: Reception;
}

/** What the destination gave back. */
export interface ReadBack {
  tables: Digests;
  references: ReferenceReport[];
  provenance: Provenance;
}

/** Sets the findings of both sides beside each other. */
export function findings(
  { references, provenance, files, disposals }: Inspection,
  tables: Digests,
  found?: ReadBack,
): Pick<TransferPlan, "entities" | "references" | "provenance" | "files" | "disposals"> {
  const entities = DISPOSITIONS.map((
    [name, disposition],
  ) => [name, { ...disposition, source: tables[name], destination: found?.tables[name] }]);
  return {
    entities: Object.fromEntries(entities),
    references: { source: references, destination: found?.references },
    provenance: { source: provenance, destination: found?.provenance },
    files,
    disposals,
  };
}

/** Reads what was copied, before anything in it is changed, and refuses unless it is what the source holds. */
export async function readBack(destination: Destination, expected: ReadBack, progress?: Progress): Promise<ReadBack> {
  const { connection, tenant } = destination;
  const tables = await digestPostgres(connection, { tenantId: tenant.id, onlyNewRowsOf: RUNNER_TABLES, progress });
  progress?.("Following the references of the destination");
  const found = await destination.withStore(async (_, driver) => ({
    references: await reportReferences({ driver, field: postgresField }),
    provenance: await readProvenance({ driver, field: postgresField }),
  }));
  const differing = [
    ...differingTables(expected.tables, tables),
    ...(["references", "provenance"] as const).filter((name) => !isDeepStrictEqual(expected[name], found[name])),
  ];
  if (differing.length === 0) return { tables, ...found };
  const cause = `what PostgreSQL gave back differs from the source in ${differing.join(", ")}`;
  throw new LoopsError("TRANSFER_REFUSED", `Cannot prove the transfer, so it was rolled back: ${cause}`);
}
