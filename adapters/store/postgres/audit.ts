import { iso } from "../../../core/fields.ts";
import type { AuditEvent, AuditLog } from "../../../core/tenancy/audit.ts";
import type { KeyDirectory } from "../../../core/tenancy/keys.ts";
import type { SqlDriver } from "../driver.ts";
import { Conditions } from "../reader.ts";
import type { TenantContext } from "./driver.ts";

/** The audit log of the driver's tenant. */
export function auditLog(driver: SqlDriver, keys: KeyDirectory, { tenantId, requestId }: TenantContext): AuditLog {
  return {
    recordDelivery: ({ at, route: subject, denyReason, isTenants }) =>
      keys.record({ at, operation: "sendEvent", requestId, subject, denyReason, ...isTenants && { tenantId } }),
    async list({ decision, before, ...page }) {
      const conditions = new Conditions().compare("id <", before);
      // Written out, so that the index of denials can serve.
      if (decision) conditions.add(decision === "deny" ? "decision = 'deny'" : "decision = 'allow'");
      const rows = await driver.query<{ at: Date }>(
        `SELECT id, created_at AS at, operation_id AS operation, decision, deny_reason AS "denyReason",
           principal_id AS "principalId", kid AS "keyId", request_id AS "requestId", metadata ->> 'subject' AS subject
         FROM audit_events ${conditions.where} ORDER BY id DESC ${conditions.page(page)}`,
        conditions.params,
      );
      return rows.map((row) => {
        const fields = Object.entries({ ...row, at: iso(row.at.getTime()) });
        return Object.fromEntries(fields.filter(([, value]) => value !== null)) as AuditEvent;
      });
    },
  };
}
