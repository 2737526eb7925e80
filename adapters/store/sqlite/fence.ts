import { LoopsError } from "../../../core/errors.ts";

/** Says that a store's data has gone, or is going, to a server. No embedded process opens a store that has one. */
export interface Fence {
  transferId: string;
  /** Host, port and name, without a login. */
  database: string;
  tenant: string;
  tenantId: string;
  /** The runner that the loops are pinned to. */
  machine: string;
  backupPath: string;
  /** Set once the server is known to have the data. */
  committedAt?: string;
}

/** The fence's file in a data directory. */
export const fencePath = (dataDir: string): string => `${dataDir}/transferred.json`;

/** The fence of a data directory, if it has one. One that cannot be read still keeps the store closed. */
export function readFence(dataDir: string): Fence | undefined {
  try {
    return JSON.parse(Deno.readTextFileSync(fencePath(dataDir))) as Fence;
  } catch (cause) {
    if (cause instanceof Deno.errors.NotFound) return undefined;
    const message = `Cannot read ${fencePath(dataDir)}, which says that the store was moved to a server; ` +
      'to use the store again, run "loops backup restore" on the transfer\'s backup';
    throw new LoopsError("STORE_TRANSFERRED", message, { cause });
  }
}

/** Refuses a fenced store, saying where its data went and how to go back. */
export function checkNotFenced(dataDir: string): void {
  const fence = readFence(dataDir);
  if (!fence) return;
  const place = `tenant "${fence.tenant}" of the PostgreSQL database ${fence.database} (transfer ${fence.transferId})`;
  const command = `loops admin transfer --from ${dataDir} --tenant ${fence.tenant} --apply`;
  const onward = fence.committedAt
    ? `it was moved to ${place}. Set HASNA_LOOPS_API_URL and HASNA_LOOPS_API_KEY to use it there`
    : `its move to ${place} was interrupted. To finish it, repeat the transfer command`;
  const back = `To go back, run "${command} --undo"`;
  throw new LoopsError("STORE_TRANSFERRED", `Cannot use the store in ${dataDir}: ${onward}. ${back}`);
}
