import type { Digests, Progress } from "../store/digest/digest.ts";
import { digestPostgres } from "../store/digest/postgres.ts";
import { asOwner } from "./session.ts";
import { findTenant } from "./tenants.ts";

/** The count and hash of every table at one moment; with the slug of a `tenant`, of its data alone. */
export function digestDatabase(
  migratorDsn: string,
  options: { tenant?: string; progress?: Progress },
): Promise<Digests> {
  return asOwner(migratorDsn, async (connection) => {
    const tenantId = options.tenant === undefined ? undefined : (await findTenant(connection, options.tenant)).id;
    return digestPostgres(connection, { tenantId, progress: options.progress });
  }, { snapshot: true });
}
