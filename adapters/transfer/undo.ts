import { createApplication } from "../../core/application.ts";
import { LoopsError, quote } from "../../core/errors.ts";
import { reclaimSource, retireCopy } from "../../core/transfer/hand_back.ts";
import { asOwner } from "../admin/session.ts";
import { discardDurably } from "../backup/files.ts";
import { ownStore } from "../backup/own.ts";
import { fencePath, readFence } from "../store/sqlite/fence.ts";
import { Destination } from "./destination.ts";
import { quietStore } from "./quiet_store.ts";
import { openSource, requireStore } from "./source.ts";
import type { TransferRequest } from "./transfer.ts";

/** What going back did, or would do. */
export interface Undone {
  transferId: string;
  tenant: string;
  /** False for a transfer that was interrupted before its commit, of which only the fence is left. */
  wasCommitted: boolean;
  activated: number;
}

/** Gives the work back to the source. The server's side commits first and the fence goes last, so it can be repeated. */
export async function undoTransfer(request: TransferRequest): Promise<Undone> {
  const { migratorDsn, dataDir, apply, activate } = request;
  requireStore(dataDir);
  using _alone = await ownStore(dataDir, "undo the transfer");
  const fence = readFence(dataDir);
  if (!fence) throw new LoopsError("TRANSFER_REFUSED", `Cannot undo a transfer of ${quote(dataDir)}: it has none`);
  const { transferId, tenant, backupPath } = fence;
  const atServer = <T>(work: (destination: Destination) => Promise<T>) =>
    asOwner(migratorDsn, async (connection) => work(await Destination.lock(connection, request.tenant, fence)));
  using opened = openSource(dataDir, { writable: apply });
  const source = quietStore(opened.driver);
  const wasCommitted = await atServer(async (destination) => {
    const earlier = await destination.recorded(transferId);
    if (!earlier && fence.committedAt) {
      const advice = `once no server has its loops, run "loops backup restore ${backupPath}"`;
      throw new LoopsError("TRANSFER_REFUSED", `Cannot undo the transfer: this database has lost it; ${advice}`);
    }
    if (earlier && !earlier.isUndone && apply) {
      await destination.withStore((copy) => retireCopy(copy, source.store));
      await destination.recordUndone(transferId);
    }
    return earlier !== undefined;
  });
  if (!apply) return { transferId, tenant, wasCommitted, activated: 0 };
  if (wasCommitted) await atServer((destination) => destination.withStore(({ store }) => reclaimSource(source, store)));
  const resumed = wasCommitted && activate ? await createApplication(source).activateLoops({}) : { loops: [] };
  discardDurably(fencePath(dataDir));
  return { transferId, tenant, wasCommitted, activated: resumed.loops.length };
}
