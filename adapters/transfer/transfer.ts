import { createApplication } from "../../core/application.ts";
import { LoopsError, quote } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { receiveTransferred } from "../../core/transfer/receive.ts";
import { asOwner } from "../admin/session.ts";
import type { Backup } from "../backup/create.ts";
import { discard, discardDurably, writeDurably } from "../backup/files.ts";
import { ownStore } from "../backup/own.ts";
import type { Progress } from "../store/digest/digest.ts";
import { digestSqlite } from "../store/digest/sqlite.ts";
import { withChecksums } from "../store/ledger.ts";
import { readLedger } from "../store/postgres/ledger.ts";
import { type Fence, fencePath, readFence } from "../store/sqlite/fence.ts";
import { SQLITE_MIGRATIONS } from "../store/sqlite/migrations.ts";
import { copyRows } from "./copy_rows.ts";
import { Destination } from "./destination.ts";
import { findings, readBack, type TransferPlan, type TransferProof } from "./proof.ts";
import { type Inspection, inspectSource, openSource, requireStore, type Source } from "./source.ts";

/** Which store goes where. */
export interface TransferRequest {
  migratorDsn: string;
  dataDir: string;
  /** A slug. */
  tenant: string;
  /** The runner that has the store's files. Default: that of an interrupted transfer, or else the host name. */
  machine?: string;
  apply: boolean;
  activate: boolean;
  /** Of this build, for the proof. */
  version: string;
  progress?: Progress;
}

/** How a transfer ended. `recognised` means that an earlier run had committed it. */
export type TransferResult =
  & { hasRunnerKey: boolean; activated: number }
  & (
    | { outcome: "previewed"; proof: TransferPlan }
    | { outcome: "transferred" | "recognised"; proof: TransferProof }
  );

/** Where the proof of a transfer is written. */
export const proofPath = (dataDir: string, transferId: string): string => `${dataDir}/transfer-${transferId}.json`;

const refused = (cause: string) => new LoopsError("TRANSFER_REFUSED", `Cannot transfer the store: ${cause}`);
const writeJson = (path: string, value: unknown) => writeDurably(path, `${JSON.stringify(value, null, 2)}\n`);

/** The one attempt at a transfer that this process makes. */
interface Attempt extends TransferRequest {
  destination: Destination;
  /** That of an earlier attempt. */
  fence?: Fence;
}

async function heading(attempt: Attempt, { migrations }: Inspection) {
  const { migratorDsn, dataDir, version, fence, destination: { connection, tenant } } = attempt;
  // Of a DSN only the address, which a list of hosts keeps a URL parser from finding.
  const database = migratorDsn.replace(/^[^/]*\/\/(.*@)?/s, "").replace(/\?.*/s, "");
  return {
    schema: "loops.transfer/v1",
    source: { dataDir, host: Deno.hostname(), version },
    destination: { database, tenant: tenant.slug, tenantId: tenant.id },
    machine: attempt.machine ?? fence?.machine ?? Deno.hostname(),
    migrations: { source: migrations, destination: await readLedger(connection) },
  } as const;
}

/** Nobody sees the copy before its commit, so it can be made while the backup is. */
async function backUpAndCopy(attempt: Attempt, source: Source, { migrations }: Inspection): Promise<Backup> {
  const { dataDir, destination: { connection, tenant }, progress } = attempt;
  const { keepBackupAside } = await import("../backup/backup_thread.bundle.ts");
  const [backup, copy] = await Promise.allSettled([
    keepBackupAside(dataDir, "transfer", { known: migrations, ownsStore: true, progress }),
    copyRows(source.database, connection, { tenantId: tenant.id, progress }),
  ]);
  if (backup.status === "rejected") throw backup.reason;
  if (copy.status === "fulfilled") return backup.value;
  discard(backup.value.path);
  throw copy.reason;
}

/** Backs up, copies, fences, proves and receives. The caller's commit is the moment at which the data has moved. */
async function move(attempt: Attempt, source: Source, inspection: Inspection): Promise<TransferProof> {
  const { dataDir, destination, fence, progress } = attempt;
  const head = await heading(attempt, inspection);
  const transferId = fence?.transferId ?? newId(Date.now());
  const { path, bytes, tables } = await backUpAndCopy(attempt, source, inspection);
  const raised: Fence = { transferId, ...head.destination, machine: head.machine, backupPath: path };
  writeJson(fencePath(dataDir), raised);
  if (fence) discard(fence.backupPath);
  try {
    const found = await readBack(destination, { ...inspection, tables }, progress);
    progress?.("Holding and pinning the loops");
    const pin = { runnerId: head.machine, formerId: head.source.host };
    const arrival = await destination.withStore((store) => receiveTransferred(store, pin));
    const proof = {
      transferId,
      provedAt: new Date().toISOString(),
      ...head,
      backup: { path, bytes },
      ...findings(inspection, tables, found),
      arrival,
    };
    await destination.record(proof);
    return proof;
  } catch (error) {
    // No commit was sent, and the tenant's lock showed that no earlier one arrived, so the source is the only copy.
    discardDurably(fencePath(dataDir));
    discard(path);
    throw error;
  }
}

async function recognise({ destination, fence, machine }: Attempt): Promise<TransferProof | undefined> {
  const earlier = fence && await destination.recorded(fence.transferId);
  if (earlier?.isUndone) throw refused("its transfer is half undone; run the command again with --undo");
  if (!earlier && fence?.committedAt) {
    throw refused(`it was moved by transfer ${fence.transferId}, which this database has lost; see --undo`);
  }
  if (earlier && machine !== undefined && machine !== earlier.proof.machine) {
    throw refused(`it has been moved already, to the runner ${quote(earlier.proof.machine)}; see "loops edit"`);
  }
  return earlier?.proof;
}

async function settleOutcome(attempt: Attempt) {
  const { dataDir, destination, progress } = attempt;
  const recognised = await recognise(attempt);
  if (recognised) return { outcome: "recognised", proof: recognised } as const;
  await destination.requireEmpty();
  using source = openSource(dataDir);
  const inspection = await inspectSource(source, await withChecksums(SQLITE_MIGRATIONS), progress);
  if (attempt.apply) return { outcome: "transferred", proof: await move(attempt, source, inspection) } as const;
  const tables = digestSqlite(source.database, progress);
  return {
    outcome: "previewed",
    proof: { ...await heading(attempt, inspection), ...findings(inspection, tables) },
  } as const;
}

/**
 * Moves an embedded store into an empty tenant. The source is fenced before the one commit, so wherever the process
 * dies, at most one side can schedule, and the same request finishes the work.
 */
export async function transfer(request: TransferRequest): Promise<TransferResult> {
  const { migratorDsn, dataDir, apply, activate } = request;
  requireStore(dataDir);
  using _alone = await ownStore(dataDir, "transfer");
  const fence = readFence(dataDir);
  const result = await asOwner(migratorDsn, async (connection): Promise<TransferResult> => {
    const destination = await Destination.lock(connection, request.tenant, fence);
    const settled = await settleOutcome({ ...request, destination, fence });
    const resumed = apply && activate
      ? await destination.withStore((store) => createApplication(store).activateLoops({}))
      : { loops: [] };
    const hasRunnerKey = await destination.hasRunnerKey(settled.proof.machine);
    return { ...settled, hasRunnerKey, activated: resumed.loops.length };
  });
  if (apply && result.outcome !== "previewed") {
    writeJson(proofPath(dataDir, result.proof.transferId), result.proof);
    writeJson(fencePath(dataDir), { committedAt: new Date().toISOString(), ...readFence(dataDir) });
  }
  return result;
}
