import { LoopsError, quote } from "../../core/errors.ts";
import { DISPOSITIONS, RUNNER_TABLES } from "../../core/transfer/dispositions.ts";
import type { QuietStore } from "../../core/transfer/pages.ts";
import { auditChange } from "../admin/session.ts";
import { findTenant, type Tenant } from "../admin/tenants.ts";
import type { SqlDriver } from "../store/driver.ts";
import { withTenantDriver } from "../store/postgres/owner_store.ts";
import { type Connection, rowsOf } from "../store/postgres/pool.ts";
import { notifyStep } from "../store/postgres/wakeups.ts";
import type { Fence } from "../store/sqlite/fence.ts";
import type { TransferProof } from "./proof.ts";
import { quietStore } from "./quiet_store.ts";

const TABLE_NAMES = DISPOSITIONS.map(([name]) => name);

/** One tenant, inside an admin's transaction that no other transfer to it overlaps. */
export class Destination {
  readonly connection: Connection;
  readonly tenant: Tenant;

  private constructor(connection: Connection, tenant: Tenant) {
    this.connection = connection;
    this.tenant = tenant;
  }

  /** Waits for any transfer that is under way, such as the commit of one whose process was killed. */
  static async lock(connection: Connection, slug: string, fence?: Fence): Promise<Destination> {
    const tenant = await findTenant(connection, slug);
    if (fence && fence.tenantId !== tenant.id) {
      const place = `tenant ${quote(fence.tenant)} of ${fence.database}`;
      throw new LoopsError("TRANSFER_REFUSED", `Cannot use this tenant: the store's transfer is to ${place}`);
    }
    await rowsOf(connection, ["SELECT pg_advisory_xact_lock(hashtextextended('loops transfer ' || $1, 0))", [
      tenant.id,
    ]]);
    return new Destination(connection, tenant);
  }

  /** A transfer that has committed. */
  async recorded(transferId: string): Promise<{ proof: TransferProof; isUndone: boolean } | undefined> {
    const [row] = await rowsOf<{ proof: string; undone: boolean }>(this.connection, [
      "SELECT proof, undone_at IS NOT NULL AS undone FROM transfers WHERE tenant_id = $1 AND id = $2",
      [this.tenant.id, transferId],
    ]);
    return row && { proof: JSON.parse(row.proof), isUndone: row.undone };
  }

  /** Refuses a tenant that has data: two stores' names, budgets and caps cannot be merged without loss. */
  async requireEmpty(): Promise<void> {
    const probes = TABLE_NAMES.filter((name) => !RUNNER_TABLES.includes(name))
      .map((name) => `SELECT '${name}' AS name WHERE EXISTS (SELECT FROM ${name} WHERE tenant_id = $1)`);
    const used = await rowsOf<{ name: string }>(this.connection, [probes.join(" UNION ALL "), [this.tenant.id]]);
    if (used.length === 0) return;
    throw new LoopsError(
      "TRANSFER_REFUSED",
      `Cannot transfer to tenant ${quote(this.tenant.slug)}: it is not empty (it has ${
        used.map(({ name }) => name).join(", ")
      }); make a new one with "loops admin tenant create"`,
    );
  }

  /** Whether a runner with this id could connect. */
  async hasRunnerKey(runnerId: string): Promise<boolean> {
    const keys = await rowsOf(this.connection, [
      `SELECT FROM api_keys WHERE tenant_id = $1 AND principal_id = $2 AND token_kind <> 'api_key'
        AND revoked_at IS NULL AND coalesce(expires_at > now(), true)`,
      [this.tenant.id, runnerId],
    ]);
    return keys.length > 0;
  }

  /** Lends `work` the tenant's store. Servers hear of its changes when the transaction commits. */
  async withStore<T>(work: (store: QuietStore, driver: SqlDriver) => Promise<T>): Promise<T> {
    const scope = { tenantId: this.tenant.id, tables: TABLE_NAMES };
    const result = await withTenantDriver(this.connection, scope, (driver) => work(quietStore(driver), driver));
    await rowsOf(this.connection, notifyStep(this.tenant.id, ["loops", "queue", "runs", "alerts"]));
    return result;
  }

  async record(proof: TransferProof): Promise<void> {
    await rowsOf(this.connection, [
      "INSERT INTO transfers (tenant_id, id, proof) VALUES ($1, $2, $3)",
      [this.tenant.id, proof.transferId, JSON.stringify(proof)],
    ]);
    await auditChange(this.connection, this.tenant.id, "admin.transfer", proof.transferId);
  }

  /** Also suspends the tenant, whose routes would otherwise go on taking events. */
  async recordUndone(transferId: string): Promise<void> {
    await rowsOf(
      this.connection,
      ["UPDATE transfers SET undone_at = now() WHERE tenant_id = $1 AND id = $2", [this.tenant.id, transferId]],
      ["UPDATE tenants SET status = 'suspended' WHERE id = $1", [this.tenant.id]],
    );
    await auditChange(this.connection, this.tenant.id, "admin.transfer.undo", transferId);
  }
}
